# Runs at install time, because `cmake --install --prefix` can change where the programs are.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
cmake_path(ABSOLUTE_PATH UNIT_BINDIR BASE_DIRECTORY "${prefix}")
string(REPLACE "%" "%%" UNIT_BINDIR "${UNIT_BINDIR}")

# systemd looks under lib/ for the system's prefixes, and under share/ for ~/.local.
if(prefix MATCHES "^/usr(/local)?$")
    set(folder "${prefix}/lib/systemd/user")
else()
    set(folder "${prefix}/share/systemd/user")
endif()

file(GLOB units RELATIVE "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/planlatch*")
foreach(source ${units})
    string(REGEX REPLACE "\\.in$" "" unit "${source}")
    message(STATUS "Installing: $ENV{DESTDIR}${folder}/${unit}")
    configure_file("${CMAKE_CURRENT_LIST_DIR}/${source}" "$ENV{DESTDIR}${folder}/${unit}" @ONLY
        NO_SOURCE_PERMISSIONS)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/${unit}")
endforeach()
