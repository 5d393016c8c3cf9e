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

enum subscription {
    SUBSCRIPTION_NONE, /* the transcript tells how the turn goes */
    SUBSCRIPTION_ASKED,
    SUBSCRIPTION_HELD, /* the server tells */
};

/* A turn as Codex counts them, which takes in /compact and a person's own shell commands. */
struct thread_turn {
    json_t *id;
    json_t *outer_id; /* /review runs inside another turn, and only that one is seen to end */
    bool is_open;
    bool has_prompt;  /* a hook has seen one */
    bool has_content; /* a prompt has passed the hooks, or the model has done something */
    bool ends_goal;   /* the goal was met, paused or cleared in it */
    bool was_joined;  /* by a reply, which was meant to start a turn of its own */
    json_t *message;  /* the model's last */
    int64_t limit_lifts_at;

    /* How it ended, until the session has been told. */
    enum turn_outcome outcome;
    json_t *error;
    bool awaits_commands; /* the server is asked which of them still run */
};

struct thread {
    const struct session_process *process;
    json_t *id, *cwd, *model;
    struct session *session; /* NULL once its terminal has left it */
    struct terminal terminal;
    struct line_tail transcript;
    char *lock; /* a file that is there until Codex closes the thread; NULL if none was found */
    bool is_closed;

    bool is_shared;           /* the shared app server runs it */
    struct websocket *server; /* NULL while nothing is under way */
    websocket_listener *listener;
    enum subscription subscription;
    struct hook_caller *prompt_hook; /* waits until the subscription has been answered */

    struct thread_turn turn;
    bool has_goal;     /* after /goal, it begins turn after turn with no prompt */
    json_t *calls;     /* the items of those that may ask, and have not ended, by id */
    json_t *commands;  /* the text of each that may still run, by its item's id */
    json_t *subagents; /* whether each is at work, by its thread's id */

    json_t *plan_text; /* the last that this turn has proposed, until it is asked about */
    struct hook_caller *stop_hook;
    enum plan_stage stage;

    unsigned reply_count;
    json_t *reply_id;    /* of the message that carries the newest reply */
    bool reply_is_taken; /* the server has started a turn for it */
};
