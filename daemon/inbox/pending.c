#include "pending.h"

#include "proto/support/alloc.h"

#include <assert.h>
#include <utlist.h>

struct pending *pending_find(const struct pending_table *table, struct planlatch_text id) {
    struct pending *pending = NULL;
    if (id.data)
        HASH_FIND(by_id, table->items, id.data, id.length, pending);
    return pending;
}

struct planlatch_text pending_record(const struct pending *pending) {
    return (struct planlatch_text){pending->record, pending->record_length};
}

static char *encode_with_preview(struct item *item) {
    if (!item->preview)
        return alloc_string(item_encoded(item));
    json_auto_t *record = alloc_check(json_copy(item->record));
    json_object_set(record, "preview", item->preview);
    return alloc_check(json_dumps(record, JSON_COMPACT));
}

static int by_arrival(const struct pending *a, const struct pending *b) {
    return (a->seq > b->seq) - (a->seq < b->seq);
}

struct planlatch_text *pending_records(struct pending_table *table, enum kind among) {
    HASH_SRT(by_id, table->items, by_arrival); /* a revived item is out of place */
    struct planlatch_text *records = alloc_zeroed(table->counts[among], sizeof *records);
    size_t count = 0;
    for (const struct pending *pending = table->items; pending; pending = pending->by_id.next)
        if (kind_is_among(pending->kind, among))
            records[count++] = pending_record(pending);
    return records;
}

bool pending_has_room(const struct pending_table *table, struct item *item,
                      const struct pending *leaving, struct planlatch_error *error) {
    AUTO_FREE char *record = encode_with_preview(item);
    const struct pending_share *share = &table->shares[item_via(item)];
    size_t count = share->count + 1;
    size_t record_bytes = share->record_bytes + strlen(record);
    size_t content_bytes = share->content_bytes + item->content_length;
    if (leaving) {
        count--;
        record_bytes -= leaving->record_length;
        content_bytes -= leaving->content_length;
    }
    if (count > PENDING_ITEMS_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "%d items are pending on this socket already, which is the limit",
                              PENDING_ITEMS_MAX);
    if (content_bytes + record_bytes > PENDING_BYTES_MAX)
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

struct pending *pending_add(struct pending_table *table, struct item *item, struct moment now) {
    struct pending *pending = alloc_zeroed(1, sizeof *pending);
    struct planlatch_text id = item_id(item);
    *pending = (struct pending){
        .id = alloc_string(id),
        .kind = item_kind(item),
        .via = item_via(item),
        .seq = item->seq,
        .content_length = item->content_length,
        .expires_at = pending_expiry_of(item, now),
        .abandoned_at = TIME_NEVER,
    };
    HASH_ADD_KEYPTR(by_id, table->items, pending->id, id.length, pending);
    table->counts[KIND_ANY]++;
    table->counts[pending->kind]++;
    table->shares[pending->via].count++;
    table->shares[pending->via].content_bytes += pending->content_length;
    pending_set_record(table, pending, item);
    return pending;
}

void pending_set_record(struct pending_table *table, struct pending *pending, struct item *item) {
    table->shares[pending->via].record_bytes -= pending->record_length;
    free(pending->record);
    pending->record = encode_with_preview(item);
    pending->record_length = strlen(pending->record);
    table->shares[pending->via].record_bytes += pending->record_length;
}

void pending_remove(struct pending_table *table, struct pending *pending) {
    assert(!pending->waiters);
    table->counts[KIND_ANY]--;
    table->counts[pending->kind]--;
    table->shares[pending->via].count--;
    table->shares[pending->via].content_bytes -= pending->content_length;
    table->shares[pending->via].record_bytes -= pending->record_length;
    HASH_DELETE(by_id, table->items, pending);
    json_decref(pending->unstored_ending);
    free(pending->id);
    free(pending->record);
    free(pending);
}

struct item pending_item(const struct pending *pending) {
    json_t *record = json_loadb(pending->record, pending->record_length, JSON_ALLOW_NUL, NULL);
    json_t *preview = json_incref(json_object_get(alloc_check(record), "preview"));
    json_object_del(record, "preview");
    return (struct item){.record = record,
                         .preview = preview,
                         .seq = pending->seq,
                         .content_length = pending->content_length};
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

int64_t pending_expiry_of(const struct item *item, struct moment now) {
    int64_t timeout = item_integer(item, "timeoutMs");
    if (!timeout)
        return TIME_NEVER;
    /* Only the wall clock spans a restart, and it may have been set back. */
    int64_t age = now.wall - item_time(item, "createdAt");
    return now.steady + timeout - (age > 0 ? age : 0);
}

int64_t pending_due(const struct pending *pending) {
    return pending->expires_at < pending->abandoned_at ? pending->expires_at
                                                       : pending->abandoned_at;
}
