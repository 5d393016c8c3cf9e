/* What the inbox holds, takes and announces. inbox.h has its functions. */
#pragma once

#include "blocked_texts.h"
#include "daemon/store/records/items.h"
#include "pending.h"
#include "sessions/sessions.h"

#define INBOX_GRACE_MS 30000
#define INBOX_RETRY_MS 1000       /* after the store has failed */
#define INBOX_NAME_BYTES_MAX 1024 /* of whoever answers */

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

/* A call that changes something. Its params and the inbox's database must share one error. */
struct inbox_call {
    struct fields *params;
    enum planlatch_via via;
    enum kind among; /* an item of another kind counts as unknown */
    struct moment now;
    json_t *caller_name; /* may be NULL */
    pid_t caller_pid;
};

/* Others may read this. The sessions and the blocked texts are also theirs to use. */
struct inbox {
    struct database *database;
    struct inbox_listener listener;
    struct pending_table pending;
    struct sessions sessions;
    struct blocked_texts blocked_texts;
    json_t *late_deliveries; /* ids, for the next tick */
    json_t *uncollected;     /* by id, when each kept item's answer counts as lost */
    int64_t grace_ms;
    int64_t last_seq;  /* the search index must not meet a dropped item's seq again */
    int64_t next_tick; /* on the steady clock, or TIME_NEVER. Nothing is due before it */
};
