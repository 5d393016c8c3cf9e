# Fails if an include points the wrong way, or if folders, headers or modules form a circle.
#   cmake -DROOT=. -P tests/layers/includes.cmake
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/order.cmake)

get_filename_component(ROOT ${ROOT} ABSOLUTE)
file(GLOB_RECURSE sources RELATIVE ${ROOT}
    ${ROOT}/include/*.h ${ROOT}/proto/*.[ch] ${ROOT}/daemon/*.[ch] ${ROOT}/clients/*.[ch])
if(NOT sources)
    message(FATAL_ERROR "There is no source in ${ROOT}.")
endif()

# A module is a .c file and the header of the same name. No two may include each other.
# A folder and its own subfolders may use each other: it holds both what they share and their user.
macro(note_include source header)
    list(APPEND pairs ${source} ${header})
    string(REGEX REPLACE "h$" "c" source_module ${source})
    string(REGEX REPLACE "h$" "c" header_module ${header})
    if(EXISTS ${ROOT}/${source_module} AND EXISTS ${ROOT}/${header_module})
        list(APPEND pairs "module:${source_module}" "module:${header_module}")
    endif()
    get_filename_component(user ${source} DIRECTORY)
    get_filename_component(used ${header} DIRECTORY)
    if(NOT "${user}/" MATCHES "^${used}/" AND NOT "${used}/" MATCHES "^${user}/")
        list(APPEND pairs ${user}/ ${used}/)
    endif()
endmacro()

foreach(source ${sources})
    get_filename_component(folder ${source} DIRECTORY)
    file(STRINGS ${ROOT}/${source} lines REGEX "^ *# *include")
    foreach(line ${lines})
        string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" name "${line}")
        foreach(header ${folder}/${name} ${name} include/${name})
            if(EXISTS ${ROOT}/${header})
                cmake_path(NORMAL_PATH header)
                require_downward(${source} ${header})
                note_include(${source} ${header})
                break()
            endif()
        endforeach()
    endforeach()
endforeach()

# tsort fails on a circle, and names its members.
execute_process(COMMAND printf "%s %s\n" ${pairs} COMMAND tsort OUTPUT_QUIET
    COMMAND_ERROR_IS_FATAL ANY)
