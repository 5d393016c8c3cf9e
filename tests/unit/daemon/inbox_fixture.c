#include "inbox_fixture.h"

#include "daemon/store/migrations.h"
#include "proto/fields.h"
#include "proto/items/plan_result.h"

#include <utlist.h>

struct inbox_fixture fixture;

static void note_announcement(void *context, const struct inbox_news *news) {
    if (news->event == INBOX_SESSION_UPDATED)
        return;
    static const char *const names[] = {
        [INBOX_REQUESTED] = "requested",      [INBOX_COMPLETED] = "completed",
        [INBOX_UPDATED] = "updated",          [INBOX_DRAFT_SAVED] = "draft",
        [INBOX_PROMPT_REPORTED] = "reported", [INBOX_PROMPTS_SEEN] = "seen",
        [INBOX_DELETED] = "deleted"};
    json_t *params = json_loads(news->params, JSON_ALLOW_NUL, NULL);
    ck_assert_ptr_nonnull(params);
    fields_put_new(params, "planContent", json_deep_copy(news->content));
    json_array_append_new(context,
                          json_pack("{ss so}", "event", names[news->event], "params", params));
}

static enum delivery note_result(struct waiter *waiter, const json_t *result) {
    struct asker *asker = (struct asker *)waiter;
    ck_assert_msg(!asker->result, "one call got two results");
    asker->result = keep_json(plan_result_flatten(result));
    return asker->is_slow ? DELIVERY_NOT_YET : DELIVERY_WRITTEN;
}

static void start(void) {
    struct inbox_listener listener = {fixture.announcements, note_announcement, note_result};
    fixture.inbox = inbox_new(fixture.database, listener, INBOX_GRACE_MS, fixture.now);
    ASSERT_OK(fixture.inbox, fixture.error);
}

static void stop(void) {
    for (struct asker *asker = fixture.askers; asker; asker = asker->next)
        if (asker->waiter.item)
            hang_up(asker);
    inbox_free(TAKE(fixture.inbox));
}

void fixture_set_up(void) {
    /* The clock starts at 2001-09-09T01:46:40Z. */
    fixture = (struct inbox_fixture){.now = {.wall = 1000000000000, .steady = 5000},
                                     .announcements = json_array()};
    fixture.database = database_open(":memory:", &fixture.error);
    ASSERT_OK(fixture.database, fixture.error);
    ASSERT_OK(migrations_run(fixture.database, P_tmpdir), fixture.error);
    start();
}

void fixture_tear_down(void) {
    stop();
    database_close(&fixture.database);
    json_decref(TAKE(fixture.announcements));
    while (fixture.askers) {
        AUTO_FREE struct asker *asker = fixture.askers;
        fixture.askers = asker->next;
    }
}

json_t *try_call(inbox_method *method, enum planlatch_via via, enum kind among,
                 const json_t *params) {
    struct fields fields = fields_open(params, "", &fixture.error);
    struct inbox_call call = {&fields, via, among, fixture.now, keep_json(json_string("ui")), 42};
    return keep_json(method(fixture.inbox, &call));
}

struct asker *try_ask(enum planlatch_via via, const json_t *params) {
    struct asker *asker = alloc_zeroed(1, sizeof *asker);
    LL_PREPEND(fixture.askers, asker);
    struct fields fields = fields_open(params, "", &fixture.error);
    struct inbox_call call = {
        .params = &fields, .via = via, .among = kind_of(params), .now = fixture.now};
    if (inbox_request(fixture.inbox, &call, &asker->waiter))
        return asker;
    ck_assert_msg(!asker->waiter.item && !asker->result, "a refused call was taken all the same");
    return NULL;
}

void hang_up(struct asker *asker) {
    inbox_leave(fixture.inbox, &asker->waiter, fixture.now);
}

json_t *respond(const json_t *params) {
    return try_call(inbox_answer, CONTROL, KIND_PLAN, params);
}

bool cancel(enum planlatch_via via, const json_t *params) {
    const json_t *result = try_call(inbox_cancel, via, KIND_ANY, params);
    ASSERT_OK(result, fixture.error);
    return fields_is_true(result, "success");
}

void skip_time(int64_t milliseconds) {
    fixture.now.wall += milliseconds;
    fixture.now.steady += milliseconds;
}

void pass_time(int64_t milliseconds) {
    int64_t end = fixture.now.steady + milliseconds;
    for (int64_t next; (next = fixture.inbox->next_tick) <= end;) {
        skip_time(next > fixture.now.steady ? next - fixture.now.steady : 0);
        inbox_tick(fixture.inbox, fixture.now);
    }
    skip_time(end - fixture.now.steady);
}

void restart(int64_t downtime_ms) {
    stop();
    skip_time(downtime_ms);
    fixture.now.steady = 5000; /* as after a reboot */
    start();
}

json_t *record_of(const char *id) {
    struct planlatch_error error;
    fixture.database->error = &error;
    json_t *record = items_load_whole(fixture.database, planlatch_text_of(id), KIND_ANY);
    fixture.database->error = &fixture.error;
    ASSERT_OK(record || error.code == PLANLATCH_ERROR_NOT_FOUND, error);
    return record ? keep_json(record) : NULL;
}
