/* The feed against a daemon that the test plays, one line at a time. */
#include "tests/unit/support.h"

#include "clients/base/buffer.h"
#include "clients/base/feed.h"
#include "clients/base/file.h"
#include "clients/base/loop.h"
#include "clients/base/record.h"
#include "proto/fields.h"

#include <inttypes.h>
#include <sys/socket.h>
#include <sys/un.h>

#define RECORD(id, digest, state)                                                                  \
    "{'requestId':'" id "','digest':'" digest "','state':'" state "',"                             \
    "'createdAt':'2026-01-31T09:00:00Z'}"
#define PENDING(id) RECORD(id, "d", "pending")

static uv_loop_t loop;
static struct feed feed;
static struct sockaddr_un address;
static int listener, connection;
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

static void run_until_readable(int fd) {
    while (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 1) == 0)
        uv_run(&loop, UV_RUN_NOWAIT);
}

static json_t *expect_call(const char *method) {
    AUTO_BUFFER struct buffer line = {0};
    for (char byte = 0; byte != '\n'; buffer_add(&line, (struct planlatch_text){&byte, 1})) {
        run_until_readable(connection);
        ck_assert_int_eq(read(connection, &byte, 1), 1);
    }
    json_t *call = keep_json(json_loadb(line.data, line.length, 0, NULL));
    ASSERT_TEXT(fields_peek(call, "method"), method);
    return call;
}

static void send_new(json_t *message) {
    json_object_set_new(keep_json(message), "jsonrpc", json_string("2.0"));
    const char *line = FORMATTED("%s\n", keep_string(json_dumps(message, JSON_COMPACT)));
    ck_assert(file_write_fd(connection, planlatch_text_of(line)));
}

static void reply(const json_t *call, const char *result) {
    send_new(
        json_pack("{sO sO}", "id", json_object_get(call, "id"), "result", parsed("%s", result)));
}

static void refuse(const json_t *call, int code) {
    send_new(json_pack("{sO s{si ss}}", "id", json_object_get(call, "id"), "error", "code", code,
                       "message", "refused"));
}

static void announce(const char *method, const char *params) {
    send_new(json_pack("{ss sO}", "method", method, "params", parsed("%s", params)));
}

static void accept_feed(void) {
    run_until_readable(listener);
    connection = accept(listener, NULL, NULL);
    ck_assert_int_ge(connection, 0);
}

static void welcome(const char *plans, const char *outcomes) {
    accept_feed();
    reply(expect_call("ui.register"), FORMATTED("{'plans':[%s]}", plans));
    reply(expect_call("prompt.list"), FORMATTED("{'outcomes':[%s]}", outcomes));
}

static void hang_up(void) {
    close(connection);
    connection = -1;
}

static void set_up(void) {
    address = (struct sockaddr_un){AF_UNIX, "/tmp/planlatch-test-XXXXXX"};
    ck_assert_ptr_nonnull(mkdtemp(address.sun_path));
    size_t length = strlen(address.sun_path);
    snprintf(address.sun_path + length, sizeof address.sun_path - length, "/sock");
    listener = socket(AF_UNIX, SOCK_STREAM, 0);
    ck_assert_int_eq(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(listen(listener, 1), 0);
    ck_assert(loop_open(&loop, NULL));
    ASSERT_OK(feed_start(&feed, &loop, address.sun_path, "test", note, NULL), feed.error);
}

static void tear_down(void) {
    feed_stop(&feed);
    loop_close(&loop);
    buffer_deinit(&heard);
    hang_up();
    close(listener);
    unlink(address.sun_path);
    *strrchr(address.sun_path, '/') = '\0';
    rmdir(address.sun_path);
}

/* Leaves it offline, knowing the plans a and b, and prompt outcome 7. */
static void begin_outage(void) {
    welcome(PENDING("a") "," PENDING("b"), "{'id':7}");
    expect_heard("pending a;pending b;online;");
    hang_up();
    expect_heard("offline;");
}

START_TEST(it_starts_with_the_pending_plans_and_keeps_their_list) {
    welcome(PENDING("a"), "{'id':7}");
    expect_heard("pending a;online;");
    announce("plan.requested", "{'requestId':'b','state':'pending','planContent':'text'}");
    announce("plan.completed", RECORD("a", "d", "expired"));
    expect_heard("pending b;expired a;");
    ASSERT_JSON(feed.pending, "{'b':{'requestId':'b','state':'pending'}}");
}
END_TEST

START_TEST(after_an_outage_it_hands_out_only_what_changed) {
    begin_outage();
    welcome(PENDING("b") "," PENDING("c"), "{'id':9},{'id':8},{'id':7}");
    json_t *call = expect_call("plan.get");
    ASSERT_MEMBERS(call, "{'params':{'requestId':'a'}}");
    reply(call, RECORD("a", "d", "answered"));
    expect_heard("answered a;pending c;prompt 8;prompt 9;online;");
}
END_TEST

START_TEST(a_second_outage_while_it_catches_up_invents_no_ending) {
    begin_outage();
    welcome("", "");
    reply(expect_call("plan.get"), RECORD("a", "d", "answered"));
    expect_call("plan.get");
    hang_up();
    welcome("", "");
    reply(expect_call("plan.get"), RECORD("a", "d", "answered"));
    reply(expect_call("plan.get"), RECORD("b", "d", "answered"));
    expect_heard("answered a;answered b;online;");
}
END_TEST

START_TEST(a_lookup_that_fails_is_no_ending) {
    begin_outage();
    welcome(PENDING("b"), "");
    refuse(expect_call("plan.get"), PLANLATCH_ERROR_INTERNAL);
    int first = connection;
    welcome(PENDING("b"), "");
    close(first);
    reply(expect_call("plan.get"), RECORD("a", "d", "cancelled"));
    expect_heard("cancelled a;online;");
}
END_TEST

START_TEST(a_plan_that_is_gone_or_whose_id_was_reused_is_reported_as_deleted) {
    begin_outage();
    welcome(RECORD("b", "other", "pending"), "");
    refuse(expect_call("plan.get"), PLANLATCH_ERROR_NOT_FOUND);
    reply(expect_call("plan.get"), RECORD("b", "other", "pending"));
    expect_heard("deleted a;deleted b;pending b;online;");
    ASSERT_JSON(feed.pending, "{'b':" RECORD("b", "other", "pending") "}");
}
END_TEST

START_TEST(what_comes_while_it_catches_up_is_handed_out_last_and_once) {
    begin_outage();
    accept_feed();
    reply(expect_call("ui.register"), "{'plans':[" PENDING("a") "," PENDING("b") "]}");
    announce("prompt.outcome", "{'id':9}");
    announce("plan.completed", RECORD("a", "d", "answered"));
    reply(expect_call("prompt.list"), "{'outcomes':[{'id':9},{'id':8}]}");
    expect_heard("prompt 8;prompt 9;answered a;online;");
}
END_TEST

START_TEST(a_call_fails_at_once_while_the_daemon_is_away) {
    begin_outage();
    struct planlatch_error error;
    ck_assert_ptr_null(feed_call(&feed, "plan.get", json_object(), &error));
    ASSERT_ERROR(error, PLANLATCH_ERROR_UNREACHABLE, "away");
}
END_TEST

START_TEST(a_socket_that_refuses_uis_ends_it) {
    accept_feed();
    refuse(expect_call("ui.register"), PLANLATCH_ERROR_NOT_ALLOWED);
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
