/* A session's reporter against a daemon that the test plays. */
#include "tests/unit/played_daemon.h"
#include "tests/unit/support.h"

#include "clients/agents/kit/daemon/reporter.h"
#include "clients/base/system/loop.h"
#include "proto/fields.h"

#include <poll.h>

#define LONG_SLEEP_MS 30000

static uv_loop_t loop;
static struct reporter *reporter;

static void run_reporter(void) {
    uv_run(&loop, UV_RUN_NOWAIT);
}

static void report(const char *state) {
    reporter_update(reporter, parsed("{'agent':'a','sessionId':'s','state':'%s'}", state));
}

static json_t *expect_report(const char *state) {
    json_t *call = played_expect_call("session.report");
    ASSERT_TEXT(fields_peek(json_object_get(call, "params"), "state"), state);
    return call;
}

static void take_report(const char *state) {
    played_accept();
    played_reply(expect_report(state), "{}");
    played_reply(played_expect_call("daemon.status"), "{}");
}

/* How long the loop would sleep, once it has done all that it can. */
static int next_sleep(void) {
    for (int turn = 0; turn < 3; turn++)
        run_reporter();
    return uv_backend_timeout(&loop);
}

static void set_up(void) {
    ck_assert(loop_open(&loop, NULL));
    reporter = reporter_new(&loop, played_start(run_reporter), NULL, NULL);
}

static void tear_down(void) {
    reporter_free(reporter);
    loop_close(&loop);
    played_stop();
}

START_TEST(an_idle_session_has_no_timer) {
    report("idle");
    take_report("idle");
    ck_assert_int_eq(next_sleep(), -1);
}
END_TEST

START_TEST(a_restarted_daemon_gets_only_the_latest_report) {
    report("working");
    take_report("working");
    report("waiting");
    expect_report("waiting");
    played_hang_up();
    report("idle");
    take_report("idle");
}
END_TEST

static json_t *params_after(const char *state, const char *activity) {
    reporter_update(reporter, parsed("{'agent':'a','sessionId':'s','state':'%s','activity':'%s'}",
                                     state, activity));
    return json_object_get(expect_report(state), "params");
}

START_TEST(only_more_than_a_new_activity_makes_it_look_around_again) {
    setenv("PLANLATCH_HOST", "first", 1);
    report("working");
    take_report("working");
    setenv("PLANLATCH_HOST", "second", 1);
    json_t *params = params_after("working", "make");
    ASSERT_MEMBERS(params, "{'host':'first', 'activity':'make'}");
    ck_assert(json_object_get(params, "activeAt"));
    ASSERT_MEMBERS(params_after("working", "ls"), "{'host':'first', 'activity':'ls'}");
    ASSERT_MEMBERS(params_after("idle", "ls"), "{'host':'second', 'activity':'ls'}");
    report("idle");
    params = json_object_get(expect_report("idle"), "params");
    ck_assert(!json_object_get(params, "activity") && !json_object_get(params, "activeAt"));
}
END_TEST

START_TEST(without_a_daemon_it_sleeps_until_the_socket_appears) {
    played_unlisten();
    report("idle");
    while (next_sleep() < LONG_SLEEP_MS)
        poll(NULL, 0, 10);
    uint64_t before = uv_now(&loop);
    played_listen();
    take_report("idle");
    ck_assert_uint_lt(uv_now(&loop) - before, LONG_SLEEP_MS);
}
END_TEST

START_TEST(a_refused_report_does_not_cost_the_next) {
    report("nonsense");
    played_accept();
    json_t *refused = expect_report("nonsense");
    json_t *probe = played_expect_call("daemon.status");
    bool next_is_on_its_way = _i;
    if (next_is_on_its_way)
        report("idle");
    played_refuse(refused, PLANLATCH_ERROR_INVALID_PARAMS);
    played_reply(probe, "{}");
    next_sleep();
    if (next_is_on_its_way) {
        played_reply(expect_report("idle"), "{}");
        report("working");
        expect_report("working");
    } else {
        report("idle");
        take_report("idle");
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_idle_session_has_no_timer);
    tcase_add_test(tests, a_restarted_daemon_gets_only_the_latest_report);
    tcase_add_test(tests, only_more_than_a_new_activity_makes_it_look_around_again);
    tcase_add_test(tests, without_a_daemon_it_sleeps_until_the_socket_appears);
    tcase_add_loop_test(tests, a_refused_report_does_not_cost_the_next, 0, 2);
}
