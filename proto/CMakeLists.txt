file(GLOB sources CONFIGURE_DEPENDS *.c items/*.c types/*.c)
list(FILTER sources EXCLUDE REGEX "/digest\\.c$")
add_library(library_objects OBJECT ${sources})
set_target_properties(library_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(library_objects PRIVATE -fno-semantic-interposition)
target_link_libraries(library_objects PUBLIC PkgConfig::jansson)

# planlatch's own programs carry the library inside them, and so start faster.
add_library(proto STATIC support/alloc.c support/known_agents.c support/linux.c
    support/linux_process.c support/service_manager.c support/stale_socket.c)
target_link_libraries(proto PUBLIC library_objects)

if(PLANLATCH_STATIC)
    return()
endif()

add_library(libplanlatch SHARED)
target_link_libraries(libplanlatch PRIVATE library_objects)
target_link_options(libplanlatch PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(libplanlatch PROPERTIES
    OUTPUT_NAME planlatch VERSION ${PROJECT_VERSION} SOVERSION 0
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Apart, so that only the programs that compute digests link libsodium.
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
add_library(digest STATIC items/digest.c)
target_link_libraries(digest PUBLIC proto PkgConfig::sodium)
