add_library(acp STATIC conversation.c descriptor.c dialog.c plan.c question.c relay.c tool.c)
target_link_libraries(acp PUBLIC agent_kit)
