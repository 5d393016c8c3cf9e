set(PLANLATCH_RELEASED_BUILD ${PROJECT_SOURCE_DIR}/build-released CACHE PATH
    "A build of the last released version, for the compatibility tests")

# These run no program of the build that they are in, so a second build would only repeat them.
set(same_in_every_build "^(layers/.*|fuzz|cli/parts|service/(fleet|install|static|systemd|web))$")
# The daemon, the page's server and the fleet have threads. These tests make them work side by side.
string(JOIN "|" about_threads "^unit/(daemon|web)/" "^cli/history$" "^service/disk$"
    "^protocol/(crash|log_reset|loop|plans|restart)$" "^fleet/(outages|trust)$"
    "^ui/(blocked_prompts|web/(concurrency|devices|server))$")
# Each of these starts several agents at once, and a start takes seconds of CPU.
set(needs_two_cores "conformance/(copilot|gemini|opencode|qwen)$")
# ctest starts the costliest tests first, so that short ones fill the end of a run.
set(longest_first "${needs_two_cores}" "^conformance/|^fuzz" "^agents/"
    "^(thread/)?(fleet/|protocol/loop)|^service/install"
    "^ui/(web/|drafts_)" "^(thread|ui|service|protocol|compat)/|^cli/parts")

# The tier is a label: "quick" for `./test.sh`, "full" for --all, "threads" for --threads alone.
function(add_test_in_tier tier name)
    if(PLANLATCH_SANITIZE STREQUAL thread)
        if(name MATCHES "${same_in_every_build}")
            return()
        elseif(NOT name MATCHES "${about_threads}")
            set(tier threads)
        elseif(ARGV2 MATCHES "TARGET_FILE:(.*)>")
            add_dependencies(threaded ${CMAKE_MATCH_1})
        endif()
        set(name thread/${name})
    endif()
    set(cost 1000)
    foreach(pattern ${longest_first})
        if(name MATCHES "${pattern}")
            break()
        endif()
        math(EXPR cost "${cost} - 1")
    endforeach()
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS ${tier} COST ${cost} TIMEOUT 900 SKIP_RETURN_CODE 77
        ENVIRONMENT "PLANLATCH_BUILD=${PROJECT_BINARY_DIR};PLANLATCH_RELEASED_BUILD=${PLANLATCH_RELEASED_BUILD}")
    if(name MATCHES "${needs_two_cores}")
        set_tests_properties(${name} PROPERTIES PROCESSORS 2)
    endif()
endfunction()

# One test for each file that matches. The other arguments are the command that runs a file.
function(add_test_files tier folder pattern)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/${pattern})
    foreach(file ${files})
        string(REGEX REPLACE "\\..*" "" name ${file})
        add_test_in_tier(${tier} ${name} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    endforeach()
endfunction()

# All that the tests about threads run.
add_custom_target(threaded)
add_dependencies(threaded planlatchd planlatch planlatch-fleet planlatch-setup planlatch-terminal
    planlatch-watch planlatch-web)

add_subdirectory(unit)
add_subdirectory(layers)
add_subdirectory(bench)

set(support ${CMAKE_CURRENT_SOURCE_DIR}/support)
add_test_files(quick socat *.sh)
add_test_files(full protocol *.test.mjs node)
add_test_files(full cli *.test.mjs node)
add_test_files(full compat *.test.mjs ${support}/offline node)
add_test_files(full agents *.test.mjs ${support}/offline node)
add_test_files(full conformance *.test.mjs ${support}/offline node)
add_test_files(full fleet *.test.mjs ${support}/offline node)
add_test_files(full ui *.test.mjs ${support}/offline node)
add_test_files(full service *.test.mjs ${support}/as-root ${support}/scratch-system node)
add_test_in_tier(full fuzz ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run --built)

add_executable(notification_server ui/notification_server.c)
target_link_libraries(notification_server PRIVATE PkgConfig::jansson PkgConfig::systemd)
set_target_properties(notification_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Built without sanitizers, so that they can be preloaded into any program.
foreach(module slow_disk wrong_clock bad_network disk_trace held_checkpoint held_reader)
    add_library(${module} MODULE support/${module}.c)
    target_compile_options(${module} PRIVATE -fno-sanitize=all)
    target_link_options(${module} PRIVATE -fno-sanitize=all)
    add_dependencies(threaded ${module})
endforeach()

# A test builds it against the installed library. This lists it for the linters.
add_executable(reject_untested EXCLUDE_FROM_ALL ../docs/examples/reject_untested.c)
target_link_libraries(reject_untested PRIVATE proto)
