#include "pending.h"

#include "proto/fields.h"
#include "proto/items/turn.h"
#include "proto/support/alloc.h"

#include <assert.h>
#include <utlist.h>

struct pending *pending_find(const struct pending_table *table, struct planlatch_text id) {
    struct pending *pending = NULL;
    if (id.data)
        HASH_FIND(by_id, table->items, id.data, id.length, pending);
    return pending;
}

static int by_arrival(const struct pending *a, const struct pending *b) {
    return (a->seq > b->seq) - (a->seq < b->seq);
}

const char **pending_records(struct pending_table *table, struct kind_filter kinds) {
    HASH_SRT(by_id, table->items, by_arrival); /* a revived item is out of place */
    const char **records = alloc_zeroed(table->counts[kinds.among] + 1, sizeof *records);
    size_t count = 0;
    for (const struct pending *pending = table->items; pending; pending = pending->by_id.next)
        if (kind_passes(pending->kind, kinds))
            records[count++] = pending->record;
    return records;
}

static struct pending_share *share_of(struct pending_table *table, const struct pending *pending) {
    return &table->shares[pending->via][pending->kind == KIND_TURN];
}

/* `sign` is 1 or -1. */
static void add_to_share(struct pending_share *share, const struct pending *pending, int sign) {
    share->count += (size_t)sign;
    share->content_bytes += (size_t)sign * pending->content_length;
    share->record_bytes += (size_t)sign * pending->record_length;
    share->work_bytes += (size_t)sign * pending->work_bytes;
}

bool pending_has_room(const struct pending_table *table, struct item *item,
                      const struct pending *leaving, struct planlatch_error *error) {
    struct pending_share share = table->shares[item->via][item_kind(item) == KIND_TURN];
    if (leaving)
        add_to_share(&share, leaving, -1);
    size_t record_bytes = share.record_bytes + strlen(item_encoded(item));
    if (share.count >= PENDING_ITEMS_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "%d %ss are pending on this socket already, which is the limit",
                              PENDING_ITEMS_MAX, item_kind(item) == KIND_TURN ? "turn" : "item");
    if (share.content_bytes + item->content_length + record_bytes > PENDING_BYTES_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "this %s would take the pending text past its limit of %zu MiB",
                              kind_noun(item_kind(item)), PENDING_BYTES_MAX >> 20);
    if (record_bytes > PENDING_RECORD_BYTES_MAX)
        return planlatch_fail(
            error, PLANLATCH_ERROR_LIMIT,
            "this %s would take the pending summaries, notes, names and asks past "
            "their limit of %zu MiB",
            kind_noun(item_kind(item)), PENDING_RECORD_BYTES_MAX >> 20);
    return true;
}

bool pending_has_room_for_work(const struct pending_table *table, struct item *turn,
                               const struct pending *pending, struct planlatch_error *error) {
    struct pending_share share = table->shares[turn->via][true];
    add_to_share(&share, pending, -1);
    return (share.work_bytes + item_work_bytes(turn) <= PENDING_BYTES_MAX &&
            share.record_bytes + strlen(item_encoded(turn)) <= PENDING_RECORD_BYTES_MAX / 2) ||
           planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                          "the turns that wait have used up the room for diffs. Dismiss some");
}

struct pending *pending_add(struct pending_table *table, struct item *item, struct moment now) {
    struct pending *pending = alloc_zeroed(1, sizeof *pending);
    struct planlatch_text id = item_id(item);
    *pending = (struct pending){
        .id = alloc_string(id),
        .kind = item_kind(item),
        .via = item->via,
        .is_kept = fields_is_true(item->record, "keep"),
        .is_failure = turn_is_failure(turn_outcome_of(item->record)),
        .seq = item->seq,
        .content_length = item->content_length,
        .expires_at = pending_expiry_of(item, now),
        .abandoned_at = TIME_NEVER,
    };
    HASH_ADD_KEYPTR(by_id, table->items, pending->id, id.length, pending);
    table->counts[KIND_ANY]++;
    table->counts[pending->kind]++;
    table->failures += pending->is_failure;
    add_to_share(share_of(table, pending), pending, 1);
    pending_set_record(table, pending, item);
    return pending;
}

void pending_set_record(struct pending_table *table, struct pending *pending, struct item *item) {
    add_to_share(share_of(table, pending), pending, -1);
    free(pending->record);
    pending->record = alloc_check(strdup(item_encoded(item)));
    pending->record_length = strlen(pending->record);
    pending->work_bytes = item_work_bytes(item);
    add_to_share(share_of(table, pending), pending, 1);
}

void pending_remove(struct pending_table *table, struct pending *pending) {
    assert(!pending->waiters);
    table->counts[KIND_ANY]--;
    table->counts[pending->kind]--;
    table->failures -= pending->is_failure;
    add_to_share(share_of(table, pending), pending, -1);
    HASH_DELETE(by_id, table->items, pending);
    json_decref(pending->unstored_ending);
    free(pending->id);
    free(pending->record);
    free(pending);
}

struct item pending_item(const struct pending *pending) {
    return (struct item){.record = alloc_check(json_loads(pending->record, JSON_ALLOW_NUL, NULL)),
                         .seq = pending->seq,
                         .content_length = pending->content_length,
                         .via = pending->via};
}

struct item pending_overdue_item(const struct pending *pending, struct moment now) {
    if (pending->unstored_ending)
        return (struct item){.record = json_copy(pending->unstored_ending),
                             .seq = pending->seq,
                             .via = pending->via};
    struct item item = pending_item(pending);
    bool has_expired = now.steady >= pending->expires_at;
    item_set_state(&item, has_expired ? PLANLATCH_STATE_EXPIRED : PLANLATCH_STATE_ABANDONED,
                   now.wall);
    return item;
}

void pending_join(struct pending *pending, struct waiter *waiter) {
    assert(!waiter->item);
    waiter->item = pending;
    pending->abandoned_at = TIME_NEVER;
    DL_APPEND(pending->waiters, waiter);
}

void pending_leave(struct waiter *waiter) {
    DL_DELETE(waiter->item->waiters, waiter);
    waiter->item = NULL;
}

/* Only the wall clock spans a restart, and it may have been set back. */
static int64_t end_of_period(int64_t start, int64_t length, struct moment now) {
    if (!start || !length)
        return TIME_NEVER;
    return now.steady + length - (now.wall > start ? now.wall - start : 0);
}

int64_t pending_expiry_of(const struct item *item, struct moment now) {
    int64_t timeout = fields_peek_integer(item->record, "timeoutMs");
    int64_t asked = end_of_period(fields_peek_time(item->record, "createdAt"), timeout, now);
    int64_t gone = end_of_period(fields_peek_time(item->record, "goneAt"), PENDING_GONE_MS, now);
    return asked < gone ? asked : gone;
}

bool pending_is_open(const struct pending *pending, struct moment now) {
    return now.steady < (pending->is_kept ? pending->expires_at : pending_due(pending));
}

int64_t pending_due(const struct pending *pending) {
    return pending->expires_at < pending->abandoned_at ? pending->expires_at
                                                       : pending->abandoned_at;
}
