add_library(claude_code STATIC
    decision.c descriptor.c dialog_watch.c hook.c ledger.c ledger_step.c outcomes.c permission.c
    progress.c prompt_watch.c proposal.c settings.c setup.c transcript.c
    hosted/frames.c hosted/models.c hosted/plan.c hosted/relay.c hosted/run.c hosted/tap.c)
target_link_libraries(claude_code PUBLIC agent_kit)

add_subdirectory(plugin)
