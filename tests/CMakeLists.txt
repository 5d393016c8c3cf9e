add_subdirectory(unit)

# The rest drive the built programs from Node's test runner, one ctest test a file.
function(add_node_tests folder)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.test.mjs)
    foreach(file ${files})
        get_filename_component(name ${file} NAME_WE)
        add_test(NAME ${folder}/${name} COMMAND ${ARGN} node ${file})
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77
            ENVIRONMENT PLANLATCH_BUILD=${PROJECT_BINARY_DIR})
    endforeach()
endfunction()

set(offline ${CMAKE_CURRENT_SOURCE_DIR}/support/offline)
set(as_root ${CMAKE_CURRENT_SOURCE_DIR}/support/as-root)
add_node_tests(socat)
add_node_tests(cli)
add_node_tests(agents ${offline})
add_node_tests(ui ${offline})
add_node_tests(service ${as_root} ${CMAKE_CURRENT_SOURCE_DIR}/support/scratch-system)
