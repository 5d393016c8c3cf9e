add_library(claude_code STATIC
    calls.c decision.c descriptor.c dialog_watch.c grants.c hook.c ledger.c ledger_step.c notes.c
    outcomes.c plan_wait.c process.c progress.c prompt_watch.c proposal.c session_files.c
    session_watch.c settings.c setup.c tool_ask.c tool_wait.c transcript.c
    hosted/frames.c hosted/models.c hosted/plan.c hosted/relay.c hosted/run.c hosted/tap.c)
target_link_libraries(claude_code PUBLIC agent_kit)

add_subdirectory(plugin)
