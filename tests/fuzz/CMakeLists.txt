# They need clang. In other builds they are only listed, for the linters.
add_custom_target(fuzzers)

function(add_fuzzer subject library)
    add_executable(${subject}_fuzz EXCLUDE_FROM_ALL ${subject}_fuzz.c)
    target_link_libraries(${subject}_fuzz PRIVATE ${library})
    target_link_options(${subject}_fuzz PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${subject}_fuzz)
endfunction()

add_fuzzer(dispatch daemon_core)
add_fuzzer(codecs proto)
add_fuzzer(hook agents)
add_fuzzer(relay agents)
add_fuzzer(ask_form view)
add_fuzzer(diff view)
add_fuzzer(renderer view)
target_sources(renderer_fuzz PRIVATE ../unit/view/fidelity.c)
