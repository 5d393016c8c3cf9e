/* What the inbox holds, takes and announces. inbox.h has its functions. */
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
