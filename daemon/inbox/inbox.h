/* Every change to what is stored, as a state machine with no socket, thread or clock: callers pass
 * the time.
 *
 * A change is committed before the table changes or a listener hears of it, so a failed call leaves
 * nothing to undo. Listeners must not call back into the inbox. A function that takes an error, and
 * inbox_tick, uses the database; the others may run while another thread has it. */
#pragma once

#include "blocked_texts.h"
#include "daemon/store/records/items.h"
#include "pending.h"
#include "sessions.h"

#define INBOX_GRACE_MS 30000

enum inbox_event {
    INBOX_REQUESTED,
    INBOX_COMPLETED,
    INBOX_UPDATED,
    INBOX_PENDING_CHANGED,
    INBOX_DRAFT_SAVED,
    INBOX_PROMPT_REPORTED,
    INBOX_PROMPTS_SEEN,
    INBOX_DELETED,
    INBOX_SESSION_UPDATED,
    INBOX_EVENT_COUNT,
};

struct inbox_news {
    enum inbox_event event;
    enum kind kind;        /* of the item that it is about; KIND_ANY if there is none */
    const char *params;    /* a JSON object as text */
    const json_t *content; /* the long text of a requested item, or NULL */
};

enum delivery {
    DELIVERY_WRITTEN,
    DELIVERY_NOT_YET, /* call inbox_mark_delivered if it ever is */
};

struct inbox_listener {
    void *context;
    void (*announce)(void *context, const struct inbox_news *news);
    /* Hands a waiter back with its result, or with NULL if it must send its item again. */
    enum delivery (*deliver)(struct waiter *waiter, const json_t *result);
};

enum inbox_status {
    INBOX_CHANGED,
    INBOX_TOO_LATE, /* the item is unknown, or in the wrong state */
    INBOX_FAILED,
};

/* An item, and the text and the asking that the person was shown of it. Those may be absent. */
struct inbox_shown {
    struct planlatch_text id, digest, nonce;
};

struct inbox_answer {
    struct inbox_shown shown;
    enum kind among; /* an item of another kind counts as unknown */
    const json_t *answer;
    json_t *by; /* the record's `answeredBy` */
};

/* An item by its id or, when that is absent, the open plan of a session. */
struct inbox_target {
    struct planlatch_text id;
    const json_t *origin;   /* names that session, as a record would */
    enum planlatch_via via; /* the caller's socket */
    enum kind among;        /* an item of another kind counts as unknown */
};

/* Why an item is withdrawn, for its record. */
struct inbox_withdrawal {
    const json_t *answered_elsewhere; /* may be NULL */
    bool is_handed_back;              /* by a person, to the agent's own dialog */
    json_t *by; /* who gave that answer, if it was not in the agent's dialog; may be NULL */
};

struct inbox_draft {
    struct inbox_shown shown;
    const json_t *draft, *base; /* `base` may be NULL */
    int64_t base_version;
    struct planlatch_text writer; /* may be absent */
    int64_t serial;
    bool drop_displaced;
};

/* Others may read this. The sessions and the blocked texts are also theirs to use. */
struct inbox {
    struct database *database;
    struct inbox_listener listener;
    struct pending_table pending;
    struct sessions sessions;
    struct blocked_texts blocked_texts;
    json_t *late_deliveries; /* ids, for the next tick */
    int64_t next_tick;       /* on the steady clock, or TIME_NEVER. Nothing is due before it */
};

/* Items that the store has as pending stay so for the grace period, with no waiter. */
struct inbox *inbox_new(struct database *database, struct inbox_listener listener, int64_t grace_ms,
                        struct moment now, struct planlatch_error *error);

/* Changes no item's state. Every waiter must have left. */
void inbox_free(struct inbox *inbox);

/* Takes the params of plan.request or item.ask. On success the waiter is the inbox's until it is
 * delivered, which may be at once, or leaves. */
bool inbox_request(struct inbox *inbox, enum kind kind, const json_t *params,
                   enum planlatch_via via, struct waiter *waiter, struct moment now,
                   struct planlatch_error *error);

/* An item that loses its last waiter can no longer be answered. The next tick records this, and
 * also a late delivery. */
void inbox_leave(struct inbox *inbox, struct waiter *waiter, struct moment now);
void inbox_mark_delivered(struct inbox *inbox, const char *id);

/* The stored copy of a pending item has been found damaged, so its agent must send it again. */
void inbox_recall_damaged(struct inbox *inbox, struct planlatch_text id, struct moment now);

/* Unless it fails, *item is the item as it now stands. */
enum inbox_status inbox_respond(struct inbox *inbox, const struct inbox_answer *answer,
                                struct moment now, struct item *item,
                                struct planlatch_error *error);
enum inbox_status inbox_cancel(struct inbox *inbox, const struct inbox_target *target,
                               const struct inbox_withdrawal *withdrawal, struct moment now,
                               struct planlatch_error *error);
enum inbox_status inbox_confirm(struct inbox *inbox, const struct inbox_target *target,
                                bool applied, struct planlatch_text reason,
                                struct planlatch_error *error);

/* Says whether a pending item's agent can be reached just now. */
enum inbox_status inbox_set_unreachable(struct inbox *inbox, struct planlatch_text id,
                                        bool unreachable, struct planlatch_error *error);

/* These give the results of draft.save, prompt.report and prompt.markSeen. */
json_t *inbox_save_draft(struct inbox *inbox, const struct inbox_draft *save,
                         struct planlatch_error *error);
json_t *inbox_report_prompt(struct inbox *inbox, const json_t *params, enum planlatch_via via,
                            struct moment now, struct planlatch_error *error);
json_t *inbox_mark_prompts_seen(struct inbox *inbox, int64_t through,
                                struct planlatch_error *error);

/* Deleting takes long, and so is done elsewhere. It never touches a pending item. */
void inbox_note_deleted(struct inbox *inbox, json_t *ids, const json_t *prompt_ids);

/* Does some of what is due. Call it again at `next_tick`, which may have passed. */
void inbox_tick(struct inbox *inbox, struct moment now);
