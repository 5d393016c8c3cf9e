add_library(gemini STATIC descriptor.c events.c approval_link.c headless.c held_call.c held_turn.c
            setup.c still_screen.c transcript.c)
target_link_libraries(gemini PUBLIC agent_kit)
