/* The hook events that planlatch uses. */
#pragma once

#include <planlatch/error.h>

/* Set by `planlatch run` for its Claude, whose hooks then leave the asking and reporting to it. */
#define CLAUDE_HOSTED_VARIABLE "PLANLATCH_HOSTED"

struct hook_call {
    const char *socket;
    const json_t *event;
    json_t *output; /* what to print, if anything */
};

typedef bool hook_handler(struct hook_call *call, struct planlatch_error *error);

struct hook_event {
    const char *name;
    hook_handler *handle;
    int timeout_seconds;
    bool in_plugin; /* `planlatch run` needs it too, and adds it through its plugin */
};

/* Ends with an entry that has no name. */
extern const struct hook_event claude_hook_events[];

/* plan_wait.c and tool_wait.c: these wait for the person. */
hook_handler claude_wait_for_plan, claude_wait_for_tool;

/* prompt_watch.c */
hook_handler claude_watch_prompt;

/* progress.c: these follow what Claude does around a plan, and return at once. */
hook_handler claude_on_pre_tool_use, claude_on_plan_ran, claude_on_post_tool_batch,
    claude_on_session_end;
