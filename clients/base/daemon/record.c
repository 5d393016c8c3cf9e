#include "record.h"

#include "proto/fields.h"
#include "proto/items/members.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"

#include <string.h>

#define LONGER_THAN_ANY_WAIT_MS ((int64_t)1 << 50)

const char *record_id(const json_t *record) {
    const char *id = fields_peek(record, "requestId").data;
    return id ? id : "";
}

const char *record_session_ref(const json_t *record) {
    return fields_peek(record, "ref").data;
}

int64_t record_prompt_id(const json_t *record) {
    return fields_peek_integer(record, "id");
}

int64_t record_created_at(const json_t *record) {
    return fields_peek_time(record, record_session_ref(record) ? "since" : "createdAt");
}

int64_t record_ended_at(const json_t *record) {
    return fields_peek_time(record, "completedAt");
}

enum planlatch_state record_state(const json_t *record) {
    return planlatch_state_named(fields_peek(record, "state"));
}

bool record_is_remote(const json_t *record) {
    char machine[256] = "";
    gethostname(machine, sizeof machine - 1);
    const char *alias = getenv("PLANLATCH_HOST");
    return fields_peek(record, "host").length && !fields_is(record, "host", machine) &&
           !(alias && fields_is(record, "host", alias));
}

struct planlatch_text record_machine(const json_t *record) {
    return fields_peek(json_object_get(record, "imported"), "machine");
}

bool record_is_sandboxed(const json_t *record) {
    const char *agent = planlatch_via_name(PLANLATCH_VIA_AGENT);
    return fields_is(record, "via", agent) ||
           fields_is(json_object_get(record, "imported"), "via", agent);
}

bool record_is_unreachable(const json_t *record) {
    return fields_is_true(record, "unreachable");
}

bool record_is_local(const json_t *record) {
    return !record_is_remote(record) && !record_machine(record).data &&
           fields_is(record, "via", planlatch_via_name(PLANLATCH_VIA_CONTROL));
}

bool record_waits_alone(const json_t *session) {
    return session_state_of(session) == SESSION_WAITING && !fields_peek_integer(session, "items");
}

void records_add_waiting_alone(json_t *records, const json_t *sessions) {
    for (size_t i = 0; i < json_array_size(sessions); i++)
        if (record_waits_alone(json_array_get(sessions, i)))
            json_array_append(records, json_array_get(sessions, i));
}

bool record_is_unseen(const json_t *session) {
    return fields_is_true(session, "unseen");
}

json_t *record_seen_mark(const json_t *session) {
    return json_pack("{sO* sO*}", "ref", json_object_get(session, "ref"), "since",
                     json_object_get(session, "since"));
}

int record_session_need(const json_t *session) {
    if (session_state_of(session) == SESSION_WAITING)
        return 4;
    if (record_is_unseen(session) || json_object_get(session, "turnRequestId"))
        return turn_is_failure(turn_outcome_of(session)) ? 3 : 2;
    return session_state_of(session) == SESSION_WORKING;
}

bool record_is_turn(const json_t *record) {
    return kind_of(record) == KIND_TURN;
}

enum inbox_group record_group(const json_t *record) {
    if (!record_is_turn(record))
        return GROUP_BLOCKING;
    return turn_is_failure(turn_outcome_of(record)) ? GROUP_FAILED : GROUP_FINISHED;
}

bool record_asks_same(const json_t *a, const json_t *b) {
    if (kind_of(a) != KIND_PERMISSION || kind_of(b) != KIND_PERMISSION)
        return record_is_turn(a) && record_is_turn(b);
    const json_t *first = json_object_get(a, "ask"), *second = json_object_get(b, "ask");
    for (const char *const *name = (const char *[]){"tool", "detail", "format", NULL}; *name;
         name++)
        if (!planlatch_text_equal(fields_peek(first, *name), fields_peek(second, *name)))
            return false;
    /* What a write would replace differs from folder to folder, and lists do not have that. */
    return !fields_is(first, "format", "diff");
}

bool record_can_stop(const json_t *session) {
    return fields_is_true(session, "canStop") && session_state_of(session) != SESSION_IDLE &&
           !json_object_get(session, "outcome");
}

bool record_can_reopen(const json_t *session) {
    return fields_is_true(session, "canReopen") && json_object_get(session, "outcome") &&
           !json_object_get(session, "turnRequestId");
}

json_t *record_session_target(const json_t *session) {
    return json_pack("{sO* sO*}", "ref", json_object_get(session, "ref"), "turnId",
                     json_object_get(session, "turnId"));
}

struct ranked {
    json_t *record;
    int64_t rank;
    size_t index;
};

static int by_rank(const void *first, const void *second) {
    const struct ranked *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    const char *a_ref = record_session_ref(a->record), *b_ref = record_session_ref(b->record);
    return a_ref && b_ref ? strcmp(a_ref, b_ref) : a->index < b->index ? -1 : 1;
}

void records_sort(json_t *records, record_ranker *rank, const void *context) {
    size_t count = json_array_size(records);
    AUTO_FREE struct ranked *ranked = alloc_zeroed(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        json_t *record = json_incref(json_array_get(records, i));
        ranked[i] = (struct ranked){record, rank(record, context), i};
    }
    qsort(ranked, count, sizeof *ranked, by_rank);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(records, i, ranked[i].record);
}

static int64_t rank_by_need(const json_t *session, const void *context) {
    (void)context;
    return record_created_at(session) - record_session_need(session) * LONGER_THAN_ANY_WAIT_MS;
}

void records_sort_sessions(json_t *sessions) {
    records_sort(sessions, rank_by_need, NULL);
}

static bool have_same(const json_t *a, const json_t *b, const char *member) {
    return json_equal(json_object_get(a, member), json_object_get(b, member));
}

bool record_is_same_item(const json_t *a, const json_t *b) {
    /* A plan gains its digest when the daemon is upgraded. */
    bool both_have_digests = json_object_get(a, "digest") && json_object_get(b, "digest");
    return have_same(a, b, "requestId") && have_same(a, b, "createdAt") &&
           (!both_have_digests || have_same(a, b, "digest"));
}

bool record_is_same_session(const json_t *a, const json_t *b) {
    json_auto_t *first = members_pick(a, MEMBER_NAMES_SESSION);
    json_auto_t *second = members_pick(b, MEMBER_NAMES_SESSION);
    return json_object_get(first, "sessionId") && json_equal(first, second) &&
           have_same(a, b, "via");
}

bool record_follows(const json_t *record, const json_t *earlier) {
    return planlatch_text_is(fields_peek(record, "previousRequestId"), record_id(earlier)) &&
           record_created_at(earlier) <= record_created_at(record) &&
           fields_peek_integer(earlier, "revision") < fields_peek_integer(record, "revision");
}

json_t *record_target(const json_t *record) {
    return json_pack("{ss sO*}", "requestId", record_id(record), "digest",
                     json_object_get(record, "digest"));
}

json_t *record_hand_back(const json_t *record) {
    return json_pack("{ss sb}", "requestId", record_id(record), "handedBack", true);
}

json_t *record_without_texts(const json_t *record) {
    json_t *copy = json_copy((json_t *)record);
    json_object_del(copy, "planContent");
    json_object_del(copy, "editedPlan");
    json_object_del(copy, "preview");
    if (record_prompt_id(record))
        json_object_del(copy, "prompt");
    return copy;
}

struct planlatch_text record_plan_text(const json_t *record) {
    return fields_peek(record,
                       json_object_get(record, "editedPlan") ? "editedPlan" : "planContent");
}

json_t *record_for_reading(json_t *record) {
    for (const char *const *name = (const char *[]){"planContent", "editedPlan", NULL}; *name;
         name++)
        fields_put_new(record, *name, text_with_line_feeds(json_object_get(record, *name)));
    return record;
}
