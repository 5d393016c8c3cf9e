#include "record.h"

#include "proto/fields.h"
#include "proto/support/cleanup.h"

const char *record_id(const json_t *record) {
    const char *id = fields_peek(record, "requestId").data;
    return id ? id : "";
}

int64_t record_prompt_id(const json_t *record) {
    return json_integer_value(json_object_get(record, "id"));
}

int64_t record_created_at(const json_t *record) {
    struct fields fields = fields_open(record, "", NULL);
    return fields_time(&fields, "createdAt");
}

enum planlatch_state record_state(const json_t *record) {
    return planlatch_state_named(fields_peek(record, "state"));
}

static bool have_same(const json_t *a, const json_t *b, const char *member) {
    return json_equal(json_object_get(a, member), json_object_get(b, member));
}

bool record_is_same_plan(const json_t *a, const json_t *b) {
    /* A plan gains its digest when the daemon is upgraded. */
    bool both_have_digests = json_object_get(a, "digest") && json_object_get(b, "digest");
    return have_same(a, b, "requestId") && have_same(a, b, "createdAt") &&
           (!both_have_digests || have_same(a, b, "digest"));
}

bool record_is_same_session(const json_t *a, const json_t *b) {
    static const char *const key[] = {"via", "agent", "host", "sessionId", "subagentId"};
    for (size_t i = 0; i < COUNT_OF(key); i++)
        if (!planlatch_text_equal(fields_peek(a, key[i]), fields_peek(b, key[i])))
            return false;
    return json_object_get(a, "sessionId") != NULL;
}

bool record_follows(const json_t *record, const json_t *earlier) {
    return planlatch_text_is(fields_peek(record, "previousRequestId"), record_id(earlier)) &&
           record_created_at(earlier) <= record_created_at(record);
}

json_t *record_target(const json_t *record) {
    return json_pack("{ss sO*}", "requestId", record_id(record), "digest",
                     json_object_get(record, "digest"));
}

json_t *record_without_texts(const json_t *record) {
    json_t *copy = json_copy((json_t *)record);
    json_object_del(copy, "planContent");
    json_object_del(copy, "editedPlan");
    return copy;
}
