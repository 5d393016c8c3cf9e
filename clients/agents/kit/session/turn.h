/* A session's turns: what it is doing, the item that a turn's end leaves, and the reply or the stop
 * that comes back.
 *
 *   session_work ──► under way ──session_end_turn──► an item ──a reply──► turn_adapter.reply
 *        ▲               │ a stop: turn_adapter.stop     │ withdrawn             │
 *        └───────────────┴───────────────────────────────┴───────────────────────┘
 *
 * There is no queue: a reply is taken only while the agent is idle, and is handed over once. */
#pragma once

#include "proto/items/turn.h"

#include <sys/types.h>

struct session;

struct turn_adapter {
    /* Optional: gives the text to the agent as the person's message, unchanged, and by the agent's
     * own API. Then call session_reply_arrived or session_reply_failed. The session's end fails it.
     */
    void (*reply)(struct session *session, json_t *text);
    const char *why_no_reply;  /* without `reply`: a sentence, with what would allow one */
    const char *command_marks; /* optional: characters that a reply may not start with */

    /* Optional, where the agent is held so that it can take a reply: none will come, since the item
     * has ended or the daemon is away. Let the agent go, and offer what is left. */
    void (*release)(struct session *session);

    /* Optional: ends the turn, and leaves the agent running. */
    void (*stop)(struct session *session);

    /* A script runs it. Its turns leave no item unless PLANLATCH_TURNS is 1. */
    bool is_headless;
};

/* The kit's. */
struct session_turn {
    const struct turn_adapter *adapter;
    bool is_persons;  /* set it if an agent may have started it, and yet only a person prompts it */
    char id[17];      /* of the one under way; else empty */
    json_t *activity; /* a string, or NULL */
    json_t *calls;    /* those that run, by their ids, in words */
    bool is_stopping; /* a person has asked for that in the inbox */
    bool was_refused; /* its last step was an answer from the inbox that may end it */
    json_t *ending;   /* the params that make the last turn an item; NULL before the first */
    enum turn_outcome outcome;
    bool outlasts_session;
    char *window; /* see session_note_window */
    struct asking *asking;
    struct tracker *tracker; /* NULL until its turns leave items, and with no diffs */
    json_t *reply;           /* {requestId, text}, until it is known to have arrived or failed */
    json_t *reply_failure;   /* until the session is idle, and an item can say so */
};

/* Says what the inbox can do to the session. That may change at any time. Until it is called, or
 * below another agent, turns leave no item. The adapter must last. */
void session_offer(struct session *session, const struct turn_adapter *adapter);

struct turn_ending {
    enum turn_outcome outcome;          /* finished, failed or stopped */
    struct planlatch_text message;      /* the whole of the agent's last, or absent */
    struct planlatch_text error;        /* of a failure, in the agent's own words */
    int64_t retry_at;                   /* when a limit lifts, on the wall clock; or 0 */
    struct planlatch_text left_running; /* names a command that goes on, or absent */
    bool is_sequel; /* no prompt began it, so the person has been told of this request already */
};

/* Does nothing while the session is idle, so an ending may come twice. A turn that a person stopped
 * in the agent's own terminal leaves no item. */
void session_end_turn(struct session *session, struct turn_ending ending);

/* The agent has gone with no sign that a person closed it. Call this before session_free. A turn
 * that was under way has died, and the item of one that had ended stays. `message` may be absent,
 * and `session` NULL. */
void session_lose_agent(struct session *session, struct planlatch_text message);

/* For an agent that may say nothing when its terminal closes. The item of a turn that had ended
 * then goes with the terminal. One under way has still died, since a kill can close it too. */
void session_note_window(struct session *session, pid_t agent);

/* What it is doing now, in a few words; NULL for nothing. An idle session's is a command that goes
 * on running. */
void session_act(struct session *session, const char *activity);
#define ACTIVITY_MODEL "Waiting for the model"

/* These set that to the newest call that runs, or to ACTIVITY_MODEL. With no `id`, the second ends
 * every call. */
void session_begin_call(struct session *session, const char *id, const char *tool,
                        const json_t *input);
void session_end_call(struct session *session, const char *id);

/* The same for a request to the model that will be made again. Each of these may be 0 or absent. */
struct turn_retry {
    int attempt, attempts_max;
    int64_t next_at; /* on the wall clock */
    struct planlatch_text error;
};
void session_retry(struct session *session, struct turn_retry retry);

/* The reply that the adapter has been given, and has not yet called one of these for. NULL if there
 * is none, and then they do nothing. */
json_t *session_reply_text(const struct session *session);

/* Only on the agent's own proof. The reply becomes the session's prompt. */
void session_reply_arrived(struct session *session);

/* The turn comes back as a failure, with the reply as its draft. It is never sent again by itself.
 */
void session_reply_failed(struct session *session, const char *why);

/* For session.c and wait.c. */
void turn_begin(struct session *session);
void turn_follow_folder(struct session *session);
void turn_take_approval(struct session *session, const char *id, struct planlatch_text plan);
void turn_leave(struct session *session, enum turn_outcome outcome);
void turn_add_to_report(const struct session *session, json_t *params);
void turn_take_request(void *session, const json_t *notification);
void turn_close(struct session *session);
