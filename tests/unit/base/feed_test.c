/* The feed against a daemon that the test plays, one line at a time. */
#include "tests/unit/played_daemon.h"
#include "tests/unit/support.h"

#include "clients/base/daemon/feed.h"
#include "clients/base/daemon/record.h"
#include "clients/base/system/loop.h"
#include "clients/base/text/buffer.h"
#include "proto/fields.h"

#include <inttypes.h>

#define RECORD(id, digest, state)                                                                  \
    "{'requestId':'" id "','digest':'" digest "','state':'" state "',"                             \
    "'createdAt':'2026-01-31T09:00:00Z'}"
#define PENDING(id) RECORD(id, "d", "pending")

static uv_loop_t loop;
static struct feed feed;
static struct buffer heard;

static void note(void *context, enum feed_event event, const json_t *notification) {
    static const char *const names[] = {
        [FEED_ONLINE] = "online", [FEED_OFFLINE] = "offline", [FEED_FAILED] = "failed"};
    (void)context;
    const json_t *params = json_object_get(notification, "params");
    const json_t *deleted = json_array_get(json_object_get(params, "requestIds"), 0);
    if (event != FEED_NOTIFICATION)
        buffer_add_format(&heard, "%s;", names[event]);
    else if (deleted)
        buffer_add_format(&heard, "deleted %s;", json_string_value(deleted));
    else if (record_prompt_id(params))
        buffer_add_format(&heard, "prompt %" PRId64 ";", record_prompt_id(params));
    else
        buffer_add_format(&heard, "%s %s;", fields_peek(params, "state").data, record_id(params));
}

/* Runs the loop until the feed has handed out as much as is expected, and compares it. */
static void expect_heard(const char *expected) {
    while (heard.length < strlen(expected))
        uv_run(&loop, UV_RUN_ONCE);
    ASSERT_TEXT(buffer_text(&heard), expected);
    buffer_deinit(&heard);
}

static void run_feed(void) {
    uv_run(&loop, UV_RUN_NOWAIT);
}

static void accept_ui(const char *plans) {
    played_accept();
    played_reply(played_expect_call("ui.register"),
                 FORMATTED("{'items':[%s],'sessions':[]}", plans));
    played_reply(played_expect_call("daemon.status"), "{}");
}

static void welcome(const char *plans, const char *outcomes) {
    accept_ui(plans);
    played_reply(played_expect_call("prompt.list"), FORMATTED("{'outcomes':[%s]}", outcomes));
}

static void set_up(void) {
    ck_assert(loop_open(&loop, NULL));
    ASSERT_OK(feed_start(&feed, &loop, played_start(run_feed), "test", note, NULL), feed.error);
}

static void tear_down(void) {
    feed_stop(&feed);
    loop_close(&loop);
    buffer_deinit(&heard);
    played_stop();
}

/* Leaves it offline, knowing the plans a and b, and prompt outcome 7. */
static void begin_outage(void) {
    welcome(PENDING("a") "," PENDING("b"), "{'id':7}");
    expect_heard("pending a;pending b;online;");
    played_hang_up();
    expect_heard("offline;");
}

START_TEST(it_starts_with_the_pending_plans_and_keeps_their_list) {
    welcome(PENDING("a"), "{'id':7}");
    expect_heard("pending a;online;");
    played_announce("item.asked", "{'requestId':'b','state':'pending','planContent':'text'}");
    played_announce("item.completed", RECORD("a", "d", "expired"));
    expect_heard("pending b;expired a;");
    ASSERT_JSON(feed.pending, "{'b':{'requestId':'b','state':'pending'}}");
}
END_TEST

START_TEST(after_an_outage_it_hands_out_only_what_changed) {
    begin_outage();
    welcome(PENDING("b") "," PENDING("c"), "{'id':9},{'id':8},{'id':7}");
    json_t *call = played_expect_call("item.get");
    ASSERT_MEMBERS(call, "{'params':{'requestId':'a'}}");
    played_reply(call, RECORD("a", "d", "answered"));
    expect_heard("answered a;pending c;prompt 8;prompt 9;online;");
}
END_TEST

START_TEST(a_second_outage_while_it_catches_up_invents_no_ending) {
    begin_outage();
    welcome("", "");
    played_reply(played_expect_call("item.get"), RECORD("a", "d", "answered"));
    played_expect_call("item.get");
    played_hang_up();
    welcome("", "");
    played_reply(played_expect_call("item.get"), RECORD("a", "d", "answered"));
    played_reply(played_expect_call("item.get"), RECORD("b", "d", "answered"));
    expect_heard("answered a;answered b;online;");
}
END_TEST

START_TEST(a_lookup_that_fails_is_no_ending) {
    begin_outage();
    welcome(PENDING("b"), "");
    played_refuse(played_expect_call("item.get"), PLANLATCH_ERROR_INTERNAL);
    welcome(PENDING("b"), "");
    played_reply(played_expect_call("item.get"), RECORD("a", "d", "cancelled"));
    expect_heard("cancelled a;online;");
}
END_TEST

START_TEST(a_plan_that_is_gone_or_whose_id_was_reused_is_reported_as_deleted) {
    begin_outage();
    welcome(RECORD("b", "other", "pending"), "");
    played_refuse(played_expect_call("item.get"), PLANLATCH_ERROR_NOT_FOUND);
    played_reply(played_expect_call("item.get"), RECORD("b", "other", "pending"));
    expect_heard("deleted a;deleted b;pending b;online;");
    ASSERT_JSON(feed.pending, "{'b':" RECORD("b", "other", "pending") "}");
}
END_TEST

START_TEST(what_comes_while_it_catches_up_is_handed_out_last_and_once) {
    begin_outage();
    accept_ui(PENDING("a") "," PENDING("b"));
    played_announce("prompt.outcome", "{'id':9}");
    played_announce("item.completed", RECORD("a", "d", "answered"));
    played_reply(played_expect_call("prompt.list"), "{'outcomes':[{'id':9},{'id':8}]}");
    expect_heard("prompt 8;prompt 9;answered a;online;");
}
END_TEST

START_TEST(a_call_fails_at_once_while_the_daemon_is_away) {
    begin_outage();
    struct planlatch_error error;
    ck_assert_ptr_null(feed_call_new(&feed, "item.get", json_object(), &error));
    ASSERT_ERROR(error, PLANLATCH_ERROR_UNREACHABLE, "away");
}
END_TEST

START_TEST(a_socket_that_refuses_uis_ends_it) {
    played_accept();
    played_refuse(played_expect_call("ui.register"), PLANLATCH_ERROR_NOT_ALLOWED);
    expect_heard("failed;");
    ASSERT_ERROR(feed.error, PLANLATCH_ERROR_NOT_ALLOWED, "refused");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, it_starts_with_the_pending_plans_and_keeps_their_list);
    tcase_add_test(tests, after_an_outage_it_hands_out_only_what_changed);
    tcase_add_test(tests, a_second_outage_while_it_catches_up_invents_no_ending);
    tcase_add_test(tests, a_lookup_that_fails_is_no_ending);
    tcase_add_test(tests, a_plan_that_is_gone_or_whose_id_was_reused_is_reported_as_deleted);
    tcase_add_test(tests, what_comes_while_it_catches_up_is_handed_out_last_and_once);
    tcase_add_test(tests, a_call_fails_at_once_while_the_daemon_is_away);
    tcase_add_test(tests, a_socket_that_refuses_uis_ends_it);
}
