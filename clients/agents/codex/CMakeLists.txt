find_library(WSLAY wslay REQUIRED)
add_library(codex STATIC
    app_server.c descriptor.c events.c plan.c requests.c setup.c terminal.c websocket.c)
target_link_libraries(codex PUBLIC agent_kit PRIVATE ${WSLAY})
