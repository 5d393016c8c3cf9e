add_library(qwen STATIC dual_output.c descriptor.c events.c headless.c progress.c requests.c setup.c)
target_link_libraries(qwen PUBLIC agent_kit)
