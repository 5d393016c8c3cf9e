find_library(WSLAY wslay REQUIRED)
add_library(codex STATIC
    app_server.c descriptor.c events.c messages.c open_questions.c plan.c reply.c request_kinds.c
    requests.c setup.c subagents.c terminal.c transcript.c turn.c websocket.c)
target_link_libraries(codex PUBLIC agent_kit PRIVATE ${WSLAY})
