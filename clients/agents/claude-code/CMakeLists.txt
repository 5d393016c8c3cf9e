add_library(claude_code STATIC
    call_step.c calls.c decision.c descriptor.c follower.c grants.c hook.c outcomes.c plan_step.c
    plans.c process.c proposal.c settings.c setup.c tool_ask.c transcript.c turn_step.c
    hosted/frames.c hosted/models.c hosted/plan.c hosted/relay.c hosted/run.c hosted/tap.c)
target_link_libraries(claude_code PUBLIC agent_kit)

add_subdirectory(plugin)
