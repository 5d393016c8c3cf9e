add_library(gemini STATIC descriptor.c follower.c gate.c headless.c held_call.c setup.c)
target_link_libraries(gemini PUBLIC agent_kit)
