/* The table of pending items. It holds each one's record as text, ready to be sent, and leaves the
 * long content in the store. */
#pragma once

#include "daemon/moment.h"
#include "daemon/store/records/item.h"
#include <uthash.h>

/* Each socket has these limits to itself, so that a flood on one keeps nothing out of the other.
 * Its turns have them again, so that they keep out nothing that blocks an agent. */
#define PENDING_ITEMS_MAX 10000
#define PENDING_BYTES_MAX ((size_t)256 << 20)
/* Of that, the records. Every UI gets all of them on registering, and must not choke. */
#define PENDING_RECORD_BYTES_MAX ((size_t)32 << 20)

/* How long a kept item stays once its asker has gone. */
#define PENDING_GONE_MS (INT64_C(7) * 24 * 60 * 60 * 1000)

/* One call that waits for an item. Its owner embeds it, zeroed. */
struct waiter {
    struct pending *item; /* NULL unless it is waiting */
    struct waiter *prev, *next;
};

struct pending {
    char *id, *record;
    enum kind kind;
    enum planlatch_via via;
    bool is_kept, is_failure;
    struct session *session; /* that it makes wait, or NULL */
    int64_t seq;
    size_t record_length, content_length, work_bytes;
    struct waiter *waiters;
    int64_t expires_at;      /* both on the steady clock, or TIME_NEVER */
    int64_t abandoned_at;    /* never while anyone waits. A kept item only notes it */
    json_t *unstored_ending; /* its record as cancelled, until the store has that */
    UT_hash_handle by_id;
};

struct pending_table {
    struct pending *items;
    size_t counts[KIND_COUNT]; /* KIND_ANY counts them all */
    size_t failures;           /* among the turns */
    struct pending_share {
        size_t count, content_bytes, record_bytes, work_bytes;
    } shares[2][2]; /* by enum planlatch_via, and by whether they are of turns */
};

struct pending *pending_find(const struct pending_table *table, struct planlatch_text id);

/* The records, oldest first, in an array to free that ends with NULL. They last until the table
 * changes. */
const char **pending_records(struct pending_table *table, struct kind_filter kinds);

/* Whether the item fits, once `leaving` (which may be NULL) has gone. */
bool pending_has_room(const struct pending_table *table, struct item *item,
                      const struct pending *leaving, struct planlatch_error *error);
/* The same for a pending turn with its work. That never takes the room of further turns. */
bool pending_has_room_for_work(const struct pending_table *table, struct item *turn,
                               const struct pending *pending, struct planlatch_error *error);

struct pending *pending_add(struct pending_table *table, struct item *item, struct moment now);
void pending_set_record(struct pending_table *table, struct pending *pending, struct item *item);
void pending_remove(struct pending_table *table, struct pending *pending);

/* A copy to read or change. */
struct item pending_item(const struct pending *pending);

/* The same for one whose time has come: it is expired, abandoned, or its `unstored_ending`. */
struct item pending_overdue_item(const struct pending *pending, struct moment now);

void pending_join(struct pending *pending, struct waiter *waiter);
void pending_leave(struct waiter *waiter);

/* When, on the steady clock, an item that becomes pending now runs out of time. */
int64_t pending_expiry_of(const struct item *item, struct moment now);

/* Whether it takes an answer now. */
bool pending_is_open(const struct pending *pending, struct moment now);

/* When it ends or changes, unless something happens first. */
int64_t pending_due(const struct pending *pending);
