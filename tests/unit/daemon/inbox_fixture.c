#include "inbox_fixture.h"

#include "proto/fields.h"

#include <utlist.h>

struct inbox_fixture fixture;

static void note_announcement(void *context, enum inbox_event event,
                              const struct planlatch_plan *plan) {
    static const char *const names[] = {[INBOX_REQUESTED] = "requested",
                                        [INBOX_COMPLETED] = "completed",
                                        [INBOX_UPDATED] = "updated"};
    json_array_append_new(
        context, json_pack("{ss so}", "event", names[event], "plan", planlatch_plan_encode(plan)));
}

static bool note_result(void *context, struct waiter *waiter,
                        const struct planlatch_result *result) {
    (void)context;
    struct asker *asker = (struct asker *)waiter;
    ck_assert_msg(!asker->result, "one call got two results");
    asker->result = keep_json(planlatch_result_encode(result));
    return !asker->is_slow;
}

static void start(void) {
    struct inbox_listener listener = {fixture.announcements, note_announcement, note_result};
    fixture.inbox = inbox_new(fixture.store, listener, INBOX_GRACE_MS, fixture.now, &fixture.error);
    ASSERT_OK(fixture.inbox, fixture.error);
}

static void stop(void) {
    for (struct asker *asker = fixture.askers; asker; asker = asker->next)
        if (asker->waiter.plan)
            hang_up(asker);
    inbox_free(TAKE(fixture.inbox));
}

void fixture_set_up(void) {
    /* The clock starts at 2001-09-09T01:46:40Z. */
    fixture = (struct inbox_fixture){.now = 1000000000000, .announcements = json_array()};
    fixture.store = store_open(NULL, &fixture.error);
    ASSERT_OK(fixture.store, fixture.error);
    start();
}

void fixture_tear_down(void) {
    stop();
    store_free(TAKE(fixture.store));
    json_decref(TAKE(fixture.announcements));
    while (fixture.askers) {
        AUTO_FREE struct asker *asker = fixture.askers;
        fixture.askers = asker->next;
    }
}

struct asker *try_ask(enum planlatch_via via, const json_t *params) {
    struct planlatch_request request;
    ASSERT_OK(planlatch_request_decode(&request, params, &fixture.error), fixture.error);
    struct asker *asker = alloc_zeroed(1, sizeof *asker);
    LL_PREPEND(fixture.askers, asker);
    if (inbox_request(fixture.inbox, &request, via, &asker->waiter, fixture.now, &fixture.error))
        return asker;
    ck_assert_msg(!asker->waiter.plan && !asker->result, "a refused call was taken all the same");
    return NULL;
}

void hang_up(struct asker *asker) {
    inbox_leave(fixture.inbox, &asker->waiter, fixture.now);
}

json_t *respond(const json_t *params) {
    struct inbox_answer answer = {
        .request_id = fields_peek(params, "requestId"),
        .comments = json_object_get(params, "comments"),
        .edited_plan = fields_peek(params, "editedPlan"),
        .by_name = LITERAL("ui"),
        .by_pid = 42,
    };
    const json_t *response = json_object_get(params, "response");
    ASSERT_OK(planlatch_response_decode(&answer.response, response, &fixture.error), fixture.error);
    bool success;
    json_t *record;
    if (!inbox_respond(fixture.inbox, &answer, fixture.now, &success, &record, &fixture.error))
        return NULL;
    return keep_json(json_pack("{sb so*}", "success", success, "plan", record));
}

bool cancel(enum planlatch_via via, const json_t *params) {
    struct inbox_target target = {
        .request_id = fields_peek(params, "requestId"),
        .agent = fields_peek(params, "agent"),
        .session_id = fields_peek(params, "sessionId"),
        .via = via,
    };
    const json_t *elsewhere = json_object_get(params, "answeredElsewhere");
    struct planlatch_response response;
    ck_assert(!elsewhere || planlatch_response_decode_lenient(&response, elsewhere, NULL));
    bool success;
    ASSERT_OK(inbox_cancel(fixture.inbox, &target, elsewhere ? &response : NULL, fixture.now,
                           &success, &fixture.error),
              fixture.error);
    return success;
}

void pass_time(int64_t milliseconds) {
    int64_t end = fixture.now + milliseconds;
    for (int64_t next; (next = inbox_next_tick(fixture.inbox)) <= end;) {
        fixture.now = next > fixture.now ? next : fixture.now;
        inbox_tick(fixture.inbox, fixture.now);
    }
    fixture.now = end;
}

void restart(int64_t downtime_ms) {
    stop();
    fixture.now += downtime_ms;
    start();
}

json_t *record_of(const char *id) {
    AUTO_STORED struct stored_plan stored = {0};
    ASSERT_OK(store_load(fixture.store, planlatch_text_of(id), &stored, &fixture.error) &&
                  (!stored.found || store_load_texts(fixture.store, &stored, &fixture.error)),
              fixture.error);
    return stored.found ? keep_json(planlatch_plan_encode(&stored.plan)) : NULL;
}
