/* The link against a daemon that the test plays. */
#include "tests/unit/played_daemon.h"
#include "tests/unit/support.h"

#include <planlatch/link.h>

#define ASK "{'requestId':'p','planContent':'text'}"
#define HEARTBEAT_MS 5
#define LONG_MS 600000

static const char *path;
static struct planlatch_link *subject;
static struct planlatch_error error;

/* The link may have no news while the daemon waits for it. */
static void run_link(void) {
    json_t *message;
    ck_assert_int_eq(planlatch_link_step(subject, &message, &error), PLANLATCH_LINK_IDLE);
}

static json_t *expect_event(enum planlatch_link_event expected) {
    json_t *message;
    ck_assert_int_eq(planlatch_link_wait(subject, &message, &error), expected);
    return keep_json(message);
}

static void open_link(int patience_ms) {
    subject =
        planlatch_link_open(path, "plan.request", json_incref(parsed(ASK)), patience_ms, &error);
}

static void open_patient_link(void) {
    subject = planlatch_link_open_patient(path, "plan.request", json_incref(parsed(ASK)), &error);
    ASSERT_OK(subject, error);
}

static json_t *accept_ask(void) {
    played_accept();
    json_t *ask = played_expect_call("plan.request");
    ASSERT_JSON(json_object_get(ask, "params"), ASK);
    return ask;
}

static json_t *take_ask(void) {
    json_t *ask = accept_ask();
    played_reply(played_expect_call("daemon.status"), "{}");
    expect_event(PLANLATCH_LINK_TAKEN);
    return ask;
}

static void expect_answer_to(const json_t *ask) {
    played_reply(ask, "{'approved':true}");
    ASSERT_JSON(expect_event(PLANLATCH_LINK_RESULT), "{'approved':true}");
}

static void set_up(void) {
    path = played_start(run_link);
}

static void tear_down(void) {
    planlatch_link_free(TAKE(subject));
    played_stop();
}

START_TEST(it_tells_of_notifications_and_then_of_the_result) {
    open_link(LONG_MS);
    json_t *ask = take_ask();
    ck_assert_int_eq(planlatch_link_timeout(subject), -1);
    played_announce("plan.updated", "{}");
    ASSERT_MEMBERS(expect_event(PLANLATCH_LINK_NOTIFICATION), "{'method':'plan.updated'}");
    expect_answer_to(ask);
}
END_TEST

START_TEST(it_asks_the_same_again_after_an_outage) {
    open_link(LONG_MS);
    take_ask();
    played_hang_up();
    expect_event(PLANLATCH_LINK_LOST);
    ck_assert_ptr_null(planlatch_link_call(subject, "plan.get", json_object(), LONG_MS, &error));
    ASSERT_ERROR(error, PLANLATCH_ERROR_UNREACHABLE, "away");
    expect_answer_to(take_ask());
}
END_TEST

START_TEST(it_fails_at_once_if_nothing_listens) {
    played_unlisten();
    open_link(LONG_MS);
    ck_assert_ptr_null(subject);
    ASSERT_ERROR(error, PLANLATCH_ERROR_UNREACHABLE, path);
}
END_TEST

START_TEST(it_gives_up_on_a_daemon_that_never_takes_the_call) {
    open_link(1);
    expect_event(PLANLATCH_LINK_FAILED);
    ASSERT_ERROR(error, PLANLATCH_ERROR_UNREACHABLE, "does not answer");
}
END_TEST

START_TEST(a_patient_link_waits_for_a_daemon_that_starts_later) {
    played_unlisten();
    open_patient_link();
    run_link();
    ck_assert_int_eq(planlatch_link_pollfd(subject).fd, -1);
    played_listen();
    expect_answer_to(take_ask());
}
END_TEST

static const int passing_refusals[] = {PLANLATCH_ERROR_LIMIT, PLANLATCH_ERROR_NOT_STORED};

START_TEST(a_patient_link_waits_out_a_full_daemon_or_disk) {
    open_patient_link();
    played_refuse(accept_ask(), passing_refusals[_i]);
    expect_answer_to(take_ask());
}
END_TEST

START_TEST(any_other_link_does_not_at_first_contact) {
    open_link(LONG_MS);
    played_refuse(accept_ask(), passing_refusals[_i]);
    expect_event(PLANLATCH_LINK_FAILED);
    ASSERT_ERROR(error, passing_refusals[_i], "refused");
}
END_TEST

START_TEST(a_refusal_that_would_repeat_ends_a_patient_link) {
    open_patient_link();
    played_refuse(accept_ask(), PLANLATCH_ERROR_NOT_ALLOWED);
    expect_event(PLANLATCH_LINK_FAILED);
    ASSERT_ERROR(error, PLANLATCH_ERROR_NOT_ALLOWED, "refused");
}
END_TEST

START_TEST(a_frozen_daemon_is_noticed_and_keeps_its_connection) {
    open_link(LONG_MS);
    json_t *ask = take_ask();
    planlatch_link_set_heartbeat(subject, HEARTBEAT_MS);
    expect_event(PLANLATCH_LINK_LOST);
    played_reply(played_expect_call("daemon.status"), "{}");
    expect_event(PLANLATCH_LINK_TAKEN);
    expect_answer_to(ask);
}
END_TEST

START_TEST(a_silent_tunnel_is_left_for_its_successor) {
    open_link(LONG_MS);
    take_ask();
    played_unlisten();
    played_listen();
    planlatch_link_set_heartbeat(subject, HEARTBEAT_MS);
    expect_event(PLANLATCH_LINK_LOST);
    planlatch_link_set_heartbeat(subject, 0);
    expect_answer_to(take_ask());
}
END_TEST

START_TEST(only_a_caller_that_sends_calls_gets_replies) {
    open_link(LONG_MS);
    json_t *ask = take_ask();
    ck_assert_ptr_null(planlatch_link_call(subject, "plan.get", NULL, 0, &error));
    played_reply(played_expect_call("plan.get"), "{'late':true}");
    run_link();
    ASSERT_OK(planlatch_link_send(subject, "plan.list", NULL, &error), error);
    played_reply(played_expect_call("plan.list"), "{'plans':[]}");
    ASSERT_MEMBERS(expect_event(PLANLATCH_LINK_REPLY), "{'result':{'plans':[]}}");
    expect_answer_to(ask);
}
END_TEST

START_TEST(a_line_that_is_refused_after_the_result_does_not_end_it) {
    open_link(LONG_MS);
    expect_answer_to(take_ask());
    played_refuse(parsed("{'id':null}"), PLANLATCH_ERROR_PARSE);
    run_link();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, it_tells_of_notifications_and_then_of_the_result);
    tcase_add_test(tests, it_asks_the_same_again_after_an_outage);
    tcase_add_test(tests, it_fails_at_once_if_nothing_listens);
    tcase_add_test(tests, it_gives_up_on_a_daemon_that_never_takes_the_call);
    tcase_add_test(tests, a_patient_link_waits_for_a_daemon_that_starts_later);
    ADD_TABLE(tests, a_patient_link_waits_out_a_full_daemon_or_disk, passing_refusals);
    ADD_TABLE(tests, any_other_link_does_not_at_first_contact, passing_refusals);
    tcase_add_test(tests, a_refusal_that_would_repeat_ends_a_patient_link);
    tcase_add_test(tests, a_frozen_daemon_is_noticed_and_keeps_its_connection);
    tcase_add_test(tests, a_silent_tunnel_is_left_for_its_successor);
    tcase_add_test(tests, only_a_caller_that_sends_calls_gets_replies);
    tcase_add_test(tests, a_line_that_is_refused_after_the_result_does_not_end_it);
}
