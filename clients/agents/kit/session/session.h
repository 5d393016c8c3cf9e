/* One session of an agent, for an adapter that stays with it: what it is doing, and its waits. A
 * wait is an item in the inbox for as long as that can answer it. Otherwise the session is listed
 * as waiting in its terminal. */
#pragma once

#include "clients/agents/kit/daemon/review_driver.h"

#include <sys/queue.h>

struct wait;

struct wait_adapter {
    /* Puts `wait->answer` to the agent. Once its effect is seen, call wait_applied. */
    void (*apply)(struct wait *wait);
    /* Only for an agent that shows no dialog while we wait: lets its dialog ask. */
    void (*hand_back)(struct wait *wait);
    /* Optional: the wait is about to be freed. */
    void (*release)(struct wait *wait);
    /* Optional, for an agent that itself shows when it waits in its terminal: the item has ended
     * with no effect. End the wait. */
    void (*give_up)(struct wait *wait, const char *failure);
    /* Optional, in place of `plan_file`: as review_adapter's, for `wait->review`. */
    void (*read_text)(struct wait *wait, const struct planlatch_result *result);
};

struct wait_answer {
    bool is_given;
    bool accepts; /* approved, allowed or answered */
    struct planlatch_text feedback;
    struct planlatch_result plan;   /* of a plan */
    struct planlatch_text approved; /* the text that a plan's approval covers */
    const json_t *json;             /* of any other item */
};

struct wait {
    struct session *session;
    json_t *key;     /* the agent's name for it */
    json_t *request; /* whatever the adapter needs to answer it */
    enum kind kind;
    struct wait_answer answer;
    void *context;                /* the adapter's */
    struct review_driver *review; /* NULL unless it is an item */
    json_t *result;               /* that `answer` is from */

    /* The rest is the kit's. */
    const struct wait_adapter *adapter;
    char *plan_file;
    json_t *title;
    bool is_ending;
    LIST_ENTRY(wait) link;
};

struct session {
    void *context;  /* the adapter's */
    json_t *origin; /* agent, sessionId, cwd and prompt */
    LIST_HEAD(, wait) waits;

    /* The rest is the kit's. */
    uv_loop_t *loop;
    const char *socket;
    struct reporter *reporter;
    enum session_state state;
    json_t *message;
    json_t *submitted; /* the last prompt, until it is known to have passed the hooks */
    bool is_blocked;   /* it has not */
};

/* It is listed from its first state on. `socket` may be NULL, and must outlive the session. */
struct session *session_new(uv_loop_t *loop, const char *socket, const char *agent,
                            const json_t *id, const json_t *cwd, void *context);

/* Takes NULL. Its items are withdrawn. */
void session_free(struct session *session);

/* A hook may yet block `prompt`, so it is only held. NULL keeps the last one. */
void session_work(struct session *session, const json_t *prompt);

/* The model has got the prompt that is held, which becomes the session's. An item, or a turn that
 * ends with a message, shows that too. */
void session_accept_prompt(struct session *session);

/* For a prompt that may have been blocked without a sign. */
void session_drop_prompt(struct session *session);

/* The turn is over. `message` may be NULL. */
void session_rest(struct session *session, const json_t *message);

/* A hook has ended the last prompt. `kind` is that of a PromptSubmitOutcome. */
void session_report_outcome(struct session *session, const char *kind, bool prompt_kept,
                            struct planlatch_text reason, struct planlatch_text hook);

struct wait_setup {
    const json_t *key, *request;
    const char *title; /* says what it waits for, if it is no item */
    json_t *params;    /* of item.ask, which are taken over. NULL for no item */
    const struct wait_adapter *adapter;
    const char *plan_file; /* if the agent reads the plan there. An edit is written to it */
    bool has_no_dialog;    /* so that there is nothing to hand back to */
    bool holds_agent;      /* as it does wherever the adapter has `hand_back` */
    void *context;
};

/* It replaces any wait with that key. */
struct wait *session_wait(struct session *session, struct wait_setup setup);

/* A wait that only the agent's terminal can answer. */
void session_wait_alone(struct session *session, const json_t *key, const char *title);

struct wait *session_find(const struct session *session, const json_t *key);
void session_end_waits(struct session *session);

/* These three end a wait, and take NULL. `elsewhere` is the answer that the agent took, or NULL. */
void wait_applied(struct wait *wait);
void wait_unconfirmed(struct wait *wait); /* nothing will show whether its answer took effect */
void wait_moved_on_new(struct wait *wait, json_t *elsewhere);

/* The answer had no effect, or there will be none, and the agent still waits. */
void wait_fail(struct wait *wait, const char *reason);

/* A yes or a no of the wait's kind, for `elsewhere`. */
json_t *wait_verdict(const struct wait *wait, bool accepts);
