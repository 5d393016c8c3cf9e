/* A question, a permission prompt or a form, from its hook to the effect of the answer. It is
 * a pure step function; calls.c carries out the orders.
 *
 * The item races Claude's own dialog, and Claude ends the hook only if that dialog is refused. So
 * its status and the hooks that follow a call have to tell the rest. */
#pragma once

#include "clients/agents/claude-code/process.h"

/* Start with `request` and `holds_dialog`. */
struct call {
    const json_t *request; /* that hook's input, which must outlast the call */
    bool holds_dialog;     /* a subagent's or a form's does not open until the hook has gone */
    json_t *decision;      /* NULL until Claude has been given an answer. The caller releases it */
    bool saw_dialog, lost_hook;
    int64_t no_dialog_since; /* 0 while it may be up */
    int64_t due;             /* when CALL_STATUS is next of use by itself; 0 for never */
};

enum call_event_kind {
    CALL_HOOK,   /* `json` is a later hook's input */
    CALL_ANSWER, /* `json` is the item's answer */
    CALL_STATUS,
    CALL_KEY, /* somebody has typed in Claude's terminal */
    CALL_HOOK_LOST,
    CALL_SESSION_GONE,
};

struct call_event {
    enum call_event_kind kind;
    enum claude_activity activity;
    int64_t now;
    const json_t *json;
};

enum call_task {
    CALL_WAIT,
    CALL_DECIDE, /* give the hook `decision` */
    /* These end the call. */
    CALL_MOVED_ON, /* withdraw the item, or mark its answer as not applied */
    CALL_APPLIED,
    CALL_UNCONFIRMED,
};

struct call_order {
    enum call_task task;
    json_t *elsewhere; /* what the dialog was told, if that is known. The caller releases it */
};

struct call_order call_step(struct call *call, struct call_event event);
