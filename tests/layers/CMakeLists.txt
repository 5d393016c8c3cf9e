include(order.cmake)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test_in_tier(quick layers/includes
    ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/includes.cmake)

function(find_folder target result)
    get_target_property(folder ${target} SOURCE_DIR)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    set(${result} ${folder} PARENT_SCOPE)
endfunction()

# A library may name only libraries below it, and the whole of it must link with those alone.
function(check_library library)
    find_folder(${library} folder)
    get_property(dependencies TARGET ${library} PROPERTY LINK_LIBRARIES)
    list(FILTER dependencies EXCLUDE REGEX "::")
    foreach(dependency ${dependencies})
        if(TARGET ${dependency})
            find_folder(${dependency} dependency_folder)
            require_downward(${folder} ${dependency_folder})
        endif()
    endforeach()
    add_executable(${library}_alone)
    target_link_libraries(${library}_alone PRIVATE empty_main
        -Wl,--whole-archive,$<TARGET_FILE:${library}>,--no-whole-archive ${library})
endfunction()

function(check_libraries_in folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target ${targets})
        get_target_property(type ${target} TYPE)
        if(type STREQUAL STATIC_LIBRARY)
            check_library(${target})
        endif()
    endforeach()
    get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(subfolder ${subfolders})
        check_libraries_in(${subfolder})
    endforeach()
endfunction()

add_library(empty_main OBJECT ../bench/empty.c)
check_libraries_in(${PROJECT_SOURCE_DIR}/clients)
