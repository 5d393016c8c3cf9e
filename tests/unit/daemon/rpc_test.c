/* Calls, from their line to their reply, with the threads that some of them run on. */
#include "service_fixture.h"

#include "proto/fields.h"

#include <sys/socket.h>

static const struct {
    const char *line, *reply_id;
    int code;
} bad_lines[] = {
    {"{", "null", PLANLATCH_ERROR_PARSE},
    {"[]", "null", PLANLATCH_ERROR_INVALID_REQUEST},
    {"{\"id\":7,\"method\":\"daemon.status\"}", "7", PLANLATCH_ERROR_INVALID_REQUEST},
    {"{\"jsonrpc\":\"2.0\",\"id\":{},\"method\":\"x\"}", "null", PLANLATCH_ERROR_INVALID_REQUEST},
    {"{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"x\"}", "7", PLANLATCH_ERROR_UNKNOWN_METHOD},
    {"{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"plan.get\",\"params\":[]}", "7",
     PLANLATCH_ERROR_INVALID_PARAMS},
};

START_TEST(bad_line_gets_its_error_and_the_connection_goes_on) {
    far_end_send(&control, FORMATTED("%s\n", bad_lines[_i].line));
    json_t *reply = next_message(&control);
    ASSERT_MEMBERS(json_object_get(reply, "error"), FORMATTED("{'code':%d}", bad_lines[_i].code));
    ck_assert_str_eq(keep_string(json_dumps(json_object_get(reply, "id"), JSON_ENCODE_ANY)),
                     bad_lines[_i].reply_id);
    ASSERT_MEMBERS(call(&control, "daemon.status", "{}"), "{'pending':0}");
}

static const char *const methods_for_people[] = {
    "ui.register", "plan.respond", "plan.list",       "plan.get",       "plan.resolve",
    "draft.get",   "draft.save",   "prompt.markSeen", "history.delete", "prompt.list",
};

START_TEST(agent_socket_neither_reads_nor_answers) {
    struct planlatch_error error = refusal(&agent, methods_for_people[_i], "{}");
    ASSERT_ERROR(error, PLANLATCH_ERROR_NOT_ALLOWED, "control socket");
}

START_TEST(calls_are_answered_in_order_wherever_they_run) {
    far_end_send(&control, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"plan.list\"}\n"
                           "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"daemon.status\"}\n"
                           "{\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"history.delete\","
                           "\"params\":{\"before\":\"2001-01-01T00:00:00Z\"}}\n"
                           "{\"jsonrpc\":\"2.0\",\"id\":4,\"method\":\"prompt.markSeen\","
                           "\"params\":{\"through\":0}}\n");
    shutdown(control.fd, SHUT_WR);
    for (int id = 1; id <= 4; id++)
        ASSERT_MEMBERS(next_message(&control), FORMATTED("{'id':%d,'error':null}", id));
    ck_assert_ptr_null(far_end_next_line(&control));
}

static void wait_for(void *semaphore) {
    uv_sem_wait(semaphore);
}

START_TEST(reads_go_on_while_a_write_is_under_way_and_other_writes_queue) {
    request_plan("p");
    static uv_sem_t may_end;
    ck_assert_int_eq(uv_sem_init(&may_end, 0), 0);
    static struct job long_write = {.run = wait_for, .context = &may_end};
    job_submit(&service.background.writes, &long_write);
    send_call(&agent, "prompt.report", "{'outcome':{'prompt_kept':true}}");
    TURN_UNTIL(service.background.writes.waiting);

    ASSERT_MEMBERS(call(&control, "plan.get", "{'requestId':'p'}"), "{'planContent':'text of p'}");
    ASSERT_MEMBERS(call(&control, "prompt.list", "{}"), "{'outcomes':[]}");
    uv_sem_post(&may_end);
    ASSERT_MEMBERS(json_object_get(next_message(&agent), "result"), "{'id':1}");
}

START_TEST(reply_to_a_read_comes_before_the_news_that_outdates_it) {
    request_plan("p");
    struct job_queue *reads = &service.background.reads;
    reads->width = 0;
    send_call(&watcher, "plan.list", "{}");
    TURN_UNTIL(reads->waiting);
    call(&agent, "prompt.report", "{'outcome':{'prompt_kept':true}}");

    reads->width = 1;
    call(&control, "prompt.list", "{}");
    ASSERT_MEMBERS(next_message(&watcher), "{'id':1}");
    ASSERT_MEMBERS(next_message(&watcher), "{'method':'prompt.outcome'}");
}

START_TEST(caller_may_leave_while_its_call_is_on_a_thread) {
    send_call(&watcher, "plan.list", "{'search':'word'}");
    shutdown(watcher.fd, SHUT_RDWR);
    TURN_UNTIL(!service.ui_count);
    ASSERT_MEMBERS(call(&control, "daemon.status", "{}"), "{'uiClients':0}");
}

START_TEST(deletion_is_announced_and_has_wiped_the_files_when_it_replies) {
    request_plan("secret");
    send_call(&control, "plan.cancel", "{'requestId':'secret'}");
    ASSERT_MEMBERS(next_message(&watcher), "{'method':'plan.completed'}");
    ck_assert(any_file_has("text of secret"));

    send_call(&watcher, "history.delete", "{'requestId':'secret'}");
    ASSERT_MEMBERS(next_message(&watcher),
                   "{'method':'history.deleted','params':{'requestIds':['secret'],'prompts':0}}");
    ASSERT_MEMBERS(next_message(&watcher), "{'result':{'plans':1,'prompts':0,'more':false}}");
    ck_assert(!any_file_has("secret"));
}

START_TEST(daemon_may_stop_in_the_middle_of_a_deletion) {
    call(&control, "prompt.report", "{'outcome':{'prompt_kept':true}}");
    struct database *reader = store_borrow(service.store, NULL);
    ck_assert(database_begin_reading(reader));
    ck_assert(database_run(reader, "SELECT * FROM prompts", NULL));
    send_call(&control, "history.delete", "{'before':'2999-01-01T00:00:00Z'}");
    TURN_UNTIL(service.background.checkpointer.task.follow_up);
    database_close(&reader);
    ck_assert_ptr_nonnull(service.background.deleter.orders); /* the tear-down finds any leak */
}

START_TEST(seen_mark_only_moves_forward_and_is_announced_when_it_does) {
    for (int i = 0; i < 2; i++) {
        call(&agent, "prompt.report", "{'outcome':{'prompt_kept':true}}");
        ASSERT_MEMBERS(next_message(&watcher), "{'method':'prompt.outcome'}");
    }
    ASSERT_JSON(call(&control, "prompt.markSeen", "{'through':99}"), "{'seenThrough':2}");
    ASSERT_JSON(call(&control, "prompt.markSeen", "{'through':1}"), "{'seenThrough':2}");
    ASSERT_MEMBERS(next_message(&watcher), "{'method':'prompt.seen','params':{'seenThrough':2}}");
    ASSERT_MEMBERS(call(&watcher, "prompt.list", "{}"), "{'seenThrough':2}");
}

/* For each thread, since the indexer uses jansson too. */
static _Thread_local size_t json_allocations;

static void *allocate_counted(size_t size) {
    json_allocations++;
    return malloc(size);
}

static size_t json_allocations_to_register(size_t pending) {
    json_allocations = 0;
    send_call(&watcher, "ui.register", "{}");
    const char *reply = far_end_next_line(&watcher);
    size_t count = json_allocations;
    const json_t *result = json_object_get(keep_json(json_loads(reply, 0, NULL)), "result");
    ck_assert_uint_eq(json_array_size(json_object_get(result, "plans")), pending);
    return count;
}

START_TEST(registering_parses_and_encodes_no_pending_item_again) {
    json_set_alloc_funcs(allocate_counted, free);
    request_plan("first");
    size_t with_one = json_allocations_to_register(1);
    ck_assert_uint_gt(with_one, 0);
    for (int i = 1; i < 50; i++)
        request_plan(FORMATTED("p%d", i));
    ck_assert_uint_eq(json_allocations_to_register(50), with_one);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, service_set_up, service_tear_down);
    ADD_TABLE(tests, bad_line_gets_its_error_and_the_connection_goes_on, bad_lines);
    ADD_TABLE(tests, agent_socket_neither_reads_nor_answers, methods_for_people);
    tcase_add_test(tests, calls_are_answered_in_order_wherever_they_run);
    tcase_add_test(tests, reads_go_on_while_a_write_is_under_way_and_other_writes_queue);
    tcase_add_test(tests, reply_to_a_read_comes_before_the_news_that_outdates_it);
    tcase_add_test(tests, caller_may_leave_while_its_call_is_on_a_thread);
    tcase_add_test(tests, deletion_is_announced_and_has_wiped_the_files_when_it_replies);
    tcase_add_test(tests, daemon_may_stop_in_the_middle_of_a_deletion);
    tcase_add_test(tests, seen_mark_only_moves_forward_and_is_announced_when_it_does);
    tcase_add_test(tests, registering_parses_and_encodes_no_pending_item_again);
}
