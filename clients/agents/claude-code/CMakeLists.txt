add_library(claude_code STATIC
    decision.c descriptor.c hook.c hosted/frames.c hosted/models.c hosted/plan.c hosted/relay.c hosted/run.c
    hosted/stream.c hosted/tap.c ledger.c outcomes.c permission.c progress.c prompt_watch.c
    review.c settings.c setup.c transcript.c)
target_link_libraries(claude_code PUBLIC agent_kit)

add_subdirectory(plugin)
