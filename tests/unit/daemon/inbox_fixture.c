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
    fixture.inbox =
        inbox_new(fixture.database, listener, INBOX_GRACE_MS, fixture.now, &fixture.error);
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
    fixture.database = database_open(":memory:", SQLITE_OPEN_READWRITE, &fixture.error);
    ASSERT_OK(fixture.database, fixture.error);
    ASSERT_OK(migrations_run(fixture.database, P_tmpdir, &fixture.error), fixture.error);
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

struct asker *try_ask(enum planlatch_via via, const json_t *params) {
    struct asker *asker = alloc_zeroed(1, sizeof *asker);
    LL_PREPEND(fixture.askers, asker);
    if (inbox_request(fixture.inbox, kind_of(params), params, via, &asker->waiter, fixture.now,
                      &fixture.error))
        return asker;
    ck_assert_msg(!asker->waiter.item && !asker->result, "a refused call was taken all the same");
    return NULL;
}

void hang_up(struct asker *asker) {
    inbox_leave(fixture.inbox, &asker->waiter, fixture.now);
}

json_t *respond(const json_t *params) {
    json_t *given = keep_json(json_copy((json_t *)params));
    for (const char *const *name = (const char *[]){"requestId", "digest", "nonce", NULL}; *name;
         name++)
        json_object_del(given, *name);
    struct inbox_answer answer = {
        .shown = {fields_peek(params, "requestId"), fields_peek(params, "digest"),
                  fields_peek(params, "nonce")},
        .answer = given,
        .by = keep_json(json_pack("{ss si}", "name", "ui", "pid", 42)),
    };
    AUTO_ITEM struct item item = {0};
    enum inbox_status status =
        inbox_respond(fixture.inbox, &answer, fixture.now, &item, &fixture.error);
    if (status == INBOX_FAILED)
        return NULL;
    return keep_json(
        json_pack("{sb sO*}", "success", status == INBOX_CHANGED, "plan", item.record));
}

bool cancel(enum planlatch_via via, const json_t *params) {
    struct inbox_target target = {
        .id = fields_peek(params, "requestId"), .origin = params, .via = via};
    struct inbox_withdrawal withdrawal = {.answered_elsewhere =
                                              json_object_get(params, "answeredElsewhere")};
    enum inbox_status status =
        inbox_cancel(fixture.inbox, &target, &withdrawal, fixture.now, &fixture.error);
    ASSERT_OK(status != INBOX_FAILED, fixture.error);
    return status == INBOX_CHANGED;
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
    json_t *record = items_load_whole(fixture.database, planlatch_text_of(id), KIND_ANY, &error);
    ASSERT_OK(record || error.code == PLANLATCH_ERROR_NOT_FOUND, error);
    return record ? keep_json(record) : NULL;
}
