add_library(claude_code STATIC
    decision.c hook.c hosted/frames.c hosted/models.c hosted/plan.c hosted/relay.c hosted/run.c
    hosted/stream.c hosted/tap.c ledger.c outcomes.c permission.c progress.c prompt_watch.c
    review.c settings.c setup.c transcript.c)
target_link_libraries(claude_code PUBLIC agent_kit)

foreach(file .claude-plugin/plugin.json hooks/hooks.json)
    configure_file(plugin/${file} ${PROJECT_BINARY_DIR}/share/planlatch/claude-code/${file} COPYONLY)
endforeach()
install(DIRECTORY plugin/ DESTINATION share/planlatch/claude-code)
