cmake_minimum_required(VERSION 3.21)
project(planlatch VERSION 0.2.0 LANGUAGES C
    DESCRIPTION "One inbox for all that coding agents wait for")

option(PLANLATCH_TESTS "Build the tests, which need Check" OFF)
set(PLANLATCH_SANITIZE OFF CACHE STRING
    "ON for ASan, UBSan and LeakSanitizer, or thread for ThreadSanitizer")
option(PLANLATCH_STATIC "Build only the agents' side, as one static program; see static.sh" OFF)
option(PLANLATCH_FUZZ "Build the fuzzers, which need clang" OFF)
option(PLANLATCH_WERROR "Treat warnings as errors" ${PLANLATCH_TESTS})

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE PLANLATCH_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -fstack-protector-strong
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${PLANLATCH_WERROR}>:-Werror>)
# Assertions stay on in a Release: stopping loses nothing, and going on could.
add_compile_options(-UNDEBUG)
add_link_options(LINKER:--as-needed LINKER:-z,relro)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
# A sanitizer's report needs only line numbers, which are quicker to compile and to link.
set(for_reports -O1 $<IF:$<CONFIG:Debug>,-g,-g1>)
if(PLANLATCH_SANITIZE STREQUAL thread)
    add_compile_options(-fsanitize=thread ${for_reports})
    add_link_options(-fsanitize=thread)
elseif(PLANLATCH_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all ${for_reports})
    add_link_options(-fsanitize=address,undefined)
endif()
if(PLANLATCH_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
if(PLANLATCH_STATIC)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
    pkg_search_module(uv REQUIRED IMPORTED_TARGET libuv-static)
    set_property(TARGET PkgConfig::uv PROPERTY INTERFACE_LINK_LIBRARIES ${uv_LIBRARIES})
else()
    pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
endif()
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
include(clients/parts.cmake)

include(GNUInstallDirs)
add_subdirectory(proto)
add_subdirectory(clients)
if(PLANLATCH_STATIC)
    return()
endif()
add_subdirectory(daemon)
add_subdirectory(docs)
if(PLANLATCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(PLANLATCH_TESTS OR PLANLATCH_FUZZ)
    add_subdirectory(tests/fuzz)
endif()

# What `cmake --install`, the uninstall target and the .deb hold, beside the clients' programs and the docs.
install(TARGETS planlatchd libplanlatch)
install(DIRECTORY include/planlatch TYPE INCLUDE)
install(FILES proto/openrpc.json DESTINATION ${CMAKE_INSTALL_DATADIR}/planlatch)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
# The page has a copy of it built in. A system that leaves out documentation has no such file.
install(FILES /usr/share/doc/libjs-highlight.js/copyright TYPE DOC RENAME copyright.highlight.js
    OPTIONAL)

file(RELATIVE_PATH PREFIX_FROM_PKGCONFIG ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(proto/planlatch.pc.in planlatch.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/planlatch.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(CODE "set(UNIT_BINDIR \"${CMAKE_INSTALL_BINDIR}\")")
install(SCRIPT systemd/install_units.cmake)

set(completions clients/cli/completions)
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${completions}/planlatch.bash DESTINATION ${data}/bash-completion/completions RENAME planlatch)
install(FILES ${completions}/planlatch.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh reads vendor-completions under /usr, and site-functions elsewhere.
install(FILES ${completions}/_planlatch DESTINATION ${data}/zsh/site-functions)
install(FILES ${completions}/_planlatch DESTINATION ${data}/zsh/vendor-completions)

add_custom_target(uninstall VERBATIM
    COMMAND sh -c "sed \"s|^|$DESTDIR|\" install_manifest.txt | xargs -d '\\n' rm -fv --")

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The planlatch authors")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A sidecar daemon that takes plans from coding agents over a Unix socket,\nshows them in a terminal or a browser, and carries the answer back.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "systemd, less")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libjansson-dev, socat, tmux")
include(CPack)
