#include "item.h"

#include "proto/fields.h"
#include "proto/items/digest.h"
#include "proto/support/alloc.h"

void item_deinit(struct item *item) {
    json_decref(item->record);
    free(item->encoded);
    *item = (struct item){0};
}

struct planlatch_text item_text(const struct item *item, const char *member) {
    return fields_peek(item->record, member);
}

struct planlatch_text item_id(const struct item *item) {
    return item_text(item, "requestId");
}

enum kind item_kind(const struct item *item) {
    return kind_of(item->record);
}

enum planlatch_state item_state(const struct item *item) {
    return planlatch_state_named(item_text(item, "state"));
}

bool item_is_imported(const struct item *item) {
    return json_object_get(item->record, "imported") != NULL;
}

bool item_awaits_delivery(const struct item *item) {
    return json_is_false(json_object_get(item->record, "delivered")) &&
           !fields_is_true(item->record, "uncollected");
}

size_t item_work_bytes(const struct item *item) {
    return (size_t)fields_peek_integer(json_object_get(item->record, "work"), "bytes");
}

void item_set_new(struct item *item, const char *member, json_t *value) {
    free(TAKE(item->encoded));
    if (value)
        json_object_set_new_nocheck(item->record, member, value);
    else
        json_object_del(item->record, member);
}

void item_set_state(struct item *item, enum planlatch_state state, int64_t time) {
    item_set_new(item, "state", json_string(planlatch_state_name(state)));
    item_set_new(item, "unreachable", NULL);
    if (state != PLANLATCH_STATE_PENDING)
        item_set_new(item, "preview", NULL);
    item_set_new(item, "completedAt",
                 state == PLANLATCH_STATE_PENDING ? NULL : planlatch_time_encode(time));
}

bool item_record_is_sound(const json_t *record) {
    struct planlatch_plan plan;
    if (kind_of(record) == KIND_PLAN)
        return planlatch_plan_decode(&plan, record, NULL);
    return kind_of(record) && fields_peek(record, "requestId").length &&
           planlatch_state_named(fields_peek(record, "state"));
}

bool item_matches_digest(const struct item *item, struct planlatch_text content) {
    json_auto_t *digest = digest_of(item->record, content);
    return json_equal(digest, json_object_get(item->record, "digest"));
}

const char *item_encoded(struct item *item) {
    if (!item->encoded)
        item->encoded = alloc_json(item->record);
    return item->encoded;
}
