/* All that is known of one Codex thread. events.c keeps it, with the files beside it. */
#pragma once

#include "clients/agents/kit/hooks/line_tail.h"
#include "clients/agents/kit/hooks/machine.h"
#include "clients/agents/kit/items/json_text.h"
#include "terminal.h"
#include "websocket.h"

#define CODEX_AGENT "codex"

/* How far the answer to a plan has come. */
enum plan_stage {
    PLAN_NONE,
    PLAN_SWITCHING,   /* approved: the hook still waits, while the mode changes */
    PLAN_ENDING_TURN, /* the turn that proposed it is ending, with no dialog */
    PLAN_STARTING,    /* a turn with the answer is starting */
};

struct thread {
    uv_loop_t *loop;
    const char *socket;
    struct wakeups *wakeups;
    json_t *id, *cwd;
    struct session *session; /* NULL once its terminal has gone */
    struct terminal terminal;
    struct line_tail transcript;
    bool has_ended;

    struct websocket *server; /* NULL unless the shared app server runs this thread */
    bool is_subscribed;
    struct hook_caller *prompt_hook; /* waits until the subscription has been answered */

    json_t *turn_id, *model, *last_message;
    json_t *file_changes; /* of this turn, by item id */
    json_t *subagents;    /* has the thread id of each that has asked for a permission */

    json_t *plan_text; /* the last that this turn has proposed, until it is asked about */
    struct hook_caller *stop_hook;
    enum plan_stage stage;
};
