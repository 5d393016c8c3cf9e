/* One session of an agent: what it is doing, and its waits. A wait is an item in the inbox for as
 * long as that can answer it. Otherwise the session is listed as waiting in its terminal.
 *
 * It is the state machine that every agent's events are translated for. It has no socket or clock:
 * its asks and reports leave through ../daemon/, and its answers through a wait_adapter. */
#pragma once

#include "clients/agents/kit/daemon/asking.h"
#include "review.h"
#include "turn.h"

#include <sys/queue.h>

struct wait;

struct wait_adapter {
    /* Puts `wait->answer` to the agent. Once its effect is seen, call wait_applied. */
    void (*apply)(struct wait *wait);
    /* Optional: the item has ended with no effect, so let the agent's dialog ask. */
    void (*give_up)(struct wait *wait, const char *failure);
    /* Optional: the wait is about to be freed. */
    void (*release)(struct wait *wait);
    /* Optional, in place of `plan_file`: feed the text that the agent would act on. */
    void (*read_text)(struct wait *wait);
    /* Optional: the daemon has been away too long, and the item stays. Otherwise it ends then. */
    void (*outage)(struct wait *wait);
};

struct wait_answer {
    json_t *result; /* the item's, once a person has answered */
    bool is_given;  /* to the agent, after the check of a plan's text */
    bool accepts;   /* approved, allowed or answered */
    struct planlatch_text feedback;
    struct planlatch_result plan;   /* of a plan */
    struct planlatch_text approved; /* the text that a plan's approval covers */
    const json_t *json;             /* of any other item */
};

/* How far an answer's feedback, notes or edit have come on their way to the model. */
enum words_stage {
    WORDS_NONE = 0,
    WORDS_SENT = 1,  /* as a message, which a hook may yet block */
    WORDS_TAKEN = 2, /* the model's next reply is to them */
    WORDS_ANY = WORDS_SENT | WORDS_TAKEN,
};

struct wait_words {
    enum words_stage stage;
    json_t *message;    /* names the message that carries them */
    json_t *subagent;   /* whose model gets them; NULL for the session's own */
    bool awaits_effect; /* the answer also needs wait_applied */
    char *failure;      /* why they were lost, until then */
};

struct wait {
    struct session *session;
    json_t *key;     /* the agent's name for it */
    json_t *request; /* whatever the adapter needs to answer it */
    enum kind kind;
    struct wait_answer answer;
    struct wait_words words;
    void *context;         /* the adapter's */
    struct asking *asking; /* NULL unless it is an item */

    /* The rest is the kit's. */
    const struct wait_adapter *adapter;
    json_t *params;
    struct asking_limits limits;
    struct review review;
    char *plan_file;
    json_t *title;
    bool is_ending;
    LIST_ENTRY(wait) link;
};

struct session {
    void *context;  /* the adapter's */
    json_t *origin; /* agent, sessionId, cwd, prompt and any instance */
    LIST_HEAD(, wait) waits;

    /* The rest is the kit's. */
    uv_loop_t *loop;
    const char *socket;
    struct reporter *reporter;
    enum session_state state;
    json_t *message;
    json_t *submitted; /* the last prompt, until it is known to have passed the hooks */
    bool is_blocked;   /* it has not */
    struct session_turn turn;
};

/* The body may end `each`, and no other wait. */
#define SESSION_EACH_WAIT(each, session)                                                           \
    for (struct wait *next = LIST_FIRST(&(session)->waits), *(each);                               \
         ((each) = next) && (next = LIST_NEXT(each, link), true);)

/* It is listed from its first state on. `socket` may be NULL, and must outlive the session. */
struct session *session_new(uv_loop_t *loop, const char *socket, const char *agent,
                            const json_t *id, const json_t *cwd, void *context);

/* Takes NULL. Its items are withdrawn, as for an agent that a person has closed. */
void session_free(struct session *session);

/* Tells the daemon its state, if that has changed. The functions below do so by themselves. */
void session_report(struct session *session);

/* A hook may yet block `prompt`, so it is only held. NULL keeps the last one. */
void session_hold_prompt(struct session *session, const json_t *prompt);

/* A turn is under way, so the last one's item is withdrawn. It holds `prompt`. */
void session_work(struct session *session, const json_t *prompt);

/* The model has got the prompt that is held, which becomes the session's. An item, or a turn that
 * ends with a message, shows that too. */
void session_accept_prompt(struct session *session);

/* For a prompt that may have been blocked without a sign. */
void session_drop_prompt(struct session *session);

/* It is idle, and no turn has ended that anyone need hear of: it has just started, or its prompt
 * was blocked. turn.h has the end of a turn. */
void session_rest(struct session *session);

/* For turn_item.c. */
void session_enter(struct session *session, enum session_state state, const json_t *message);

/* A hook has ended the last prompt. `kind` is that of a PromptSubmitOutcome, and `more` has any
 * other params of prompt.report. */
void session_report_outcome_new(struct session *session, const char *kind, bool prompt_kept,
                                struct planlatch_text reason, json_t *more);

/* What the agent does while an item waits. */
enum wait_hold {
    HOLD_NOTHING, /* its own dialog is up too */
    HOLD_DIALOG,  /* it opens that once the item has ended, so a person can hand the item back */
    HOLD_AGENT,   /* it only waits */
};

struct wait_setup {
    const json_t *key, *request;
    const char *title; /* says what it waits for, if it is no item. With none, it ends with that */
    json_t *params;    /* of item.ask, which are taken over. NULL for no item */
    const struct wait_adapter *adapter;
    const char *plan_file; /* if the agent reads the plan there. An edit is written to it */
    enum wait_hold hold;
    int64_t outage_ms; /* for a held agent, in place of the usual limit; or 0 */
    void *context;
};

/* It replaces any wait with that key. */
struct wait *session_wait(struct session *session, struct wait_setup setup);

/* A wait that only the agent's terminal can answer. */
void session_wait_alone(struct session *session, const json_t *key, const char *title);

struct wait *session_find(const struct session *session, const json_t *key);
void session_end_waits(struct session *session);

/* The answer's effect was seen. That ends the wait, once the model has replied to any words. */
void wait_applied(struct wait *wait);

/* These end a wait. They and wait_applied take NULL. */
void wait_unconfirmed(struct wait *wait); /* nothing will show whether its answer took effect */
void wait_moved_on_new(struct wait *wait, json_t *elsewhere); /* with the answer that it took */
void wait_unheard(struct wait *wait, const char *why); /* its words have not reached the model */

/* What the event points to need only last for the call, which may end the wait. */
void wait_feed(struct wait *wait, struct review_event event);

/* The answer had no effect, or there will be none, and the agent still waits. */
void wait_fail(struct wait *wait, const char *reason);

/* A yes or a no of the wait's kind, for `elsewhere`. */
json_t *wait_verdict(const struct wait *wait, bool accepts);

/* Words of the answer are about to go to the model. With no `message` they go with the answer
 * itself. It takes over the JSON. */
void wait_expect_reply_new(struct wait *wait, struct wait_words words);

/* The agent has put a user's message into its conversation. True if that carries such words. */
bool session_take_message(struct session *session, const json_t *message);

/* That subagent's model has replied, or with NULL the session's own. */
void session_take_reply(struct session *session, const json_t *subagent);

/* Words in those stages will get no reply: a subagent's, or with NULL anyone's. */
void session_lose_words(struct session *session, const json_t *subagent, enum words_stage stages,
                        const char *why);
