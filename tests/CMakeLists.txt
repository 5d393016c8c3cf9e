add_subdirectory(unit)
add_subdirectory(bench)

add_executable(notification_server ui/notification_server.c)
target_link_libraries(notification_server PRIVATE PkgConfig::jansson PkgConfig::systemd)
set_target_properties(notification_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Built without sanitizers, so that it can be preloaded into any program.
add_library(slow_disk MODULE support/slow_disk.c)
target_compile_options(slow_disk PRIVATE -fno-sanitize=all)
target_link_options(slow_disk PRIVATE -fno-sanitize=all)

set(PLANLATCH_RELEASED_BUILD ${PROJECT_SOURCE_DIR}/build-released CACHE PATH
    "A build of the last released version, for the compatibility tests")
set(builds PLANLATCH_BUILD=${PROJECT_BINARY_DIR} PLANLATCH_RELEASED_BUILD=${PLANLATCH_RELEASED_BUILD})

# The rest drive the built programs from Node's test runner, one ctest test a file.
function(add_node_tests folder)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.test.mjs)
    foreach(file ${files})
        get_filename_component(name ${file} NAME_WE)
        add_test(NAME ${folder}/${name} COMMAND ${ARGN} node ${file})
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77
            ENVIRONMENT "${builds}")
    endforeach()
endfunction()

set(offline ${CMAKE_CURRENT_SOURCE_DIR}/support/offline)
set(as_root ${CMAKE_CURRENT_SOURCE_DIR}/support/as-root)
add_node_tests(protocol)
add_node_tests(cli)
add_node_tests(agents ${offline})
add_node_tests(ui ${offline})
add_node_tests(service ${as_root} ${CMAKE_CURRENT_SOURCE_DIR}/support/scratch-system)

add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run)

# A test builds it against the installed library. This lists it for the linters.
add_executable(reject_untested EXCLUDE_FROM_ALL ../docs/examples/reject_untested.c)
target_link_libraries(reject_untested PRIVATE proto)
