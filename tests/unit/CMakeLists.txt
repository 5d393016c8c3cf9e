pkg_check_modules(check REQUIRED IMPORTED_TARGET check)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(unit_support STATIC support.c)
target_link_libraries(unit_support PUBLIC proto PkgConfig::check)

add_library(inbox_fixture STATIC inbox_fixture.c)
target_link_libraries(inbox_fixture PUBLIC daemon_core unit_support)

# Builds SUBJECT_test.c against the libraries that follow.
function(add_unit_test subject)
    add_executable(${subject}_test ${subject}_test.c)
    target_link_libraries(${subject}_test PRIVATE ${ARGN} unit_support)
    add_test(NAME unit.${subject} COMMAND ${subject}_test)
    set_tests_properties(unit.${subject} PROPERTIES LABELS unit TIMEOUT 300)
endfunction()

add_unit_test(response)
add_unit_test(outcome)
add_unit_test(request)
add_unit_test(plan)
add_unit_test(framing)
add_unit_test(store daemon_core)
add_unit_test(inbox inbox_fixture)
add_unit_test(inbox_model inbox_fixture)
add_unit_test(safe_text view)
add_unit_test(wording view)
add_unit_test(diff view)
add_unit_test(document view)
