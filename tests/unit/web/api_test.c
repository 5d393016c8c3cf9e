/* The daemon here is a socket that already holds its replies, and keeps the calls for the test. */
#include "clients/base/text/buffer.h"
#include "clients/web/api/api.h"
#include "records.h"

#include <sys/socket.h>

struct outcome {
    json_t *result;
    struct planlatch_error error;
    json_t *calls; /* after ui.register, each as [method, params] */
};

static json_t *read_calls(int fd) {
    json_t *calls = keep_json(json_array());
    for (json_t *call; (call = json_loadfd(fd, JSON_DISABLE_EOF_CHECK, NULL)); json_decref(call))
        json_array_append_new(calls, json_pack("[OO]", json_object_get(call, "method"),
                                               json_object_get(call, "params")));
    json_array_remove(calls, 0);
    return calls;
}

static int connect_to_stand_in(struct daemon_client *daemon) {
    char folder[] = "/tmp/planlatch-test-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    const char *path = FORMATTED("%s/socket", folder);
    struct sockaddr_un address;
    ck_assert(planlatch_socket_address(&address, path, NULL));
    AUTO_CLOSE int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    ck_assert_int_eq(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(listen(listener, 1), 0);
    daemon_client_init(daemon, path, NULL);
    unlink(path);
    rmdir(folder);
    return accept(listener, NULL, NULL);
}

/* A reply that has a `code` is sent as an error. */
static struct outcome run(const char *name, const char *params, json_t *const *replies) {
    struct daemon_client daemon;
    AUTO_CLOSE int fd = connect_to_stand_in(&daemon);
    dprintf(fd, "{\"id\":1,\"result\":{}}\n");
    for (int i = 0; replies[i]; i++)
        dprintf(fd, "{\"id\":%d,\"%s\":%s}\n", i + 2,
                json_object_get(replies[i], "code") ? "error" : "result",
                keep_string(json_dumps(replies[i], JSON_COMPACT)));
    shutdown(fd, SHUT_WR);
    const char *body = keep_string(json_dumps(parsed("%s", params), 0));
    struct planlatch_error error = {0};
    json_t *result = api_run(name, &daemon, planlatch_text_of(body), &error);
    daemon_client_deinit(&daemon);
    return (struct outcome){result ? keep_json(result) : NULL, error, read_calls(fd)};
}

#define RUN(name, params, ...) run(name, params, (json_t *const[]){__VA_ARGS__, NULL})

static json_t *result_of(struct outcome outcome) {
    ck_assert_msg(outcome.result, "%s", outcome.error.message);
    return outcome.result;
}

static void assert_refused(struct outcome outcome, int code) {
    ck_assert_ptr_null(outcome.result);
    ck_assert_int_eq(outcome.error.code, code);
}

START_TEST(an_answer_takes_the_pages_digest_to_the_daemon) {
    struct outcome outcome =
        RUN("answer", "{'requestId':'p','digest':'shown','picks':{'accepts':false}}",
            record_with("'digest':'shown'"), parsed("{'code':-32003,'message':'other text'}"));
    ASSERT_JSON(json_array_get(outcome.calls, 1),
                "['item.answer',{'requestId':'p','digest':'shown',"
                "'answer':{'response':{'approved':false}}}]");
    assert_refused(outcome, PLANLATCH_ERROR_CONFLICT);
}

static const char *const unfilled[] = {"{}", "{'accepts':1}", "{'accepts':true,'choice':'other'}"};

START_TEST(picks_that_leave_the_form_unfilled_answer_nothing) {
    struct outcome outcome =
        RUN("answer", FORMATTED("{'requestId':'p','digest':'shown','picks':%s}", unfilled[_i]),
            record_with("'digest':'shown'"));
    assert_refused(outcome, PLANLATCH_ERROR_INVALID_PARAMS);
    ck_assert_uint_eq(json_array_size(outcome.calls), 1);
}

static const char *const changes[] = {"answer", "handBack"};

START_TEST(a_change_that_does_not_name_its_text_is_refused) {
    struct outcome outcome = RUN(changes[_i], "{'requestId':'p','digest':null,'answer':{}}", NULL);
    assert_refused(outcome, PLANLATCH_ERROR_INVALID_PARAMS);
    ASSERT_JSON(outcome.calls, "[]");
}

static const char *const reads[] = {"open", "item", "compare", "handBack"};

START_TEST(a_read_by_an_old_digest_gets_nothing_of_the_new_plan) {
    struct outcome outcome =
        RUN(reads[_i], "{'requestId':'p','digest':'shown'}", record_with("'digest':'fresh'"));
    assert_refused(outcome, PLANLATCH_ERROR_CONFLICT);
}

START_TEST(nor_does_it_get_the_new_plans_draft) {
    struct outcome outcome =
        RUN("draft.get", "{'requestId':'p','digest':'shown'}", parsed("{'version':1,'draft':{}}"),
            record_with("'digest':'fresh'"));
    assert_refused(outcome, PLANLATCH_ERROR_CONFLICT);
}

START_TEST(a_move_saves_each_draft_under_its_digest) {
    struct outcome outcome =
        RUN("draft.move",
            "{'from':{'requestId':'p','digest':'1'},'into':{'requestId':'q','digest':'2'}}",
            parsed("{'version':3,'draft':{'feedback':'No.'}}"), record_with("'digest':'1'"),
            parsed("{'version':0,'draft':{}}"), record_with("'requestId':'q','digest':'2'"),
            parsed("{}"), parsed("{}"));
    ASSERT_JSON(json_array_get(outcome.calls, 4),
                "['draft.save',{'requestId':'q','digest':'2','baseVersion':0,'base':{},"
                "'draft':{'feedback':'No.'}}]");
    ASSERT_JSON(json_array_get(outcome.calls, 5),
                "['draft.save',{'requestId':'p','digest':'1','baseVersion':3,"
                "'base':{'feedback':'No.'},'draft':{}}]");
}

static const struct {
    const char *members;
    bool is_compared;
} previous_revisions[] = {
    {"'createdAt':'1970-01-01T00:00:04.000Z'", true},
    {"'createdAt':'1970-01-01T00:00:06.000Z'", false},
    {"'revision':3", false},
};

START_TEST(changes_are_never_shown_against_a_later_plan) {
    struct outcome outcome =
        RUN("open", "{'requestId':'q'}",
            record_with("'requestId':'q','revision':2,'previousRequestId':'p'"),
            record_with(previous_revisions[_i].members));
    json_t *previous = json_object_get(json_object_get(result_of(outcome), "text"), "previous");
    ck_assert_int_eq(previous != NULL, previous_revisions[_i].is_compared);
}

static const struct {
    int code;
    const char *problem;
} unread_revisions[] = {{-32005, "'no luck'"}, {-32002, "null"}};

START_TEST(a_revision_that_is_there_but_cannot_be_read_is_told_of) {
    struct outcome outcome =
        RUN("open", "{'requestId':'q'}",
            record_with("'requestId':'q','revision':2,'previousRequestId':'p'"),
            parsed("{'code':%d,'message':'no luck'}", unread_revisions[_i].code));
    ASSERT_MEMBERS(json_object_get(result_of(outcome), "text"),
                   FORMATTED("{'previousProblem':%s}", unread_revisions[_i].problem));
}

START_TEST(listing_prompts_marks_none_as_seen) {
    const char *rest = "'createdAt':'1970-01-01T00:00:05.000Z','outcome':{'prompt_kept':false}";
    struct outcome outcome =
        RUN("prompts", "{}",
            parsed("{'outcomes':[{'id':9,%s},{'id':7,%s}],'seenThrough':7}", rest, rest));
    json_t *outcomes = json_object_get(result_of(outcome), "outcomes");
    ASSERT_MEMBERS(json_array_get(outcomes, 0), "{'unseen':true}");
    ASSERT_MEMBERS(json_array_get(outcomes, 1), "{'unseen':false}");
    ASSERT_JSON(outcome.calls, "[['prompt.list',{'brief':true}]]");
}

START_TEST(unseen_prompts_are_counted_across_gaps_in_their_ids) {
    struct outcome outcome =
        RUN("prompt.countUnseen", "{}", parsed("{'outcomes':[{'id':9}],'seenThrough':6}"),
            parsed("{'outcomes':[{'id':9},{'id':7},{'id':6}],'seenThrough':6}"));
    ASSERT_JSON(result_of(outcome), "{'count':2}");
}

START_TEST(only_the_listed_methods_reach_the_daemon) {
    struct outcome outcome = RUN("history.delete", "{}", NULL);
    assert_refused(outcome, PLANLATCH_ERROR_NOT_FOUND);
    ASSERT_JSON(outcome.calls, "[]");
}

START_TEST(a_search_of_what_waits_reads_every_page) {
    struct outcome outcome = RUN("matches", "{'search':'a'}", parsed("{'sessions':[{'ref':'s'}]}"),
                                 parsed("{'items':[{'requestId':'p'}],'nextCursor':'7'}"),
                                 parsed("{'items':[{'requestId':'q'}],'indexing':true}"));
    ASSERT_JSON(result_of(outcome), "{'refs':['s'],'requestIds':['p','q'],'indexing':true}");
    ASSERT_JSON(json_array_get(outcome.calls, 2),
                "['item.list',{'search':'a','limit':1000,'turns':true,'cursor':'7'}]");
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, picks_that_leave_the_form_unfilled_answer_nothing, unfilled);
    tcase_add_test(tests, an_answer_takes_the_pages_digest_to_the_daemon);
    ADD_TABLE(tests, a_change_that_does_not_name_its_text_is_refused, changes);
    ADD_TABLE(tests, a_read_by_an_old_digest_gets_nothing_of_the_new_plan, reads);
    tcase_add_test(tests, nor_does_it_get_the_new_plans_draft);
    tcase_add_test(tests, a_move_saves_each_draft_under_its_digest);
    ADD_TABLE(tests, changes_are_never_shown_against_a_later_plan, previous_revisions);
    ADD_TABLE(tests, a_revision_that_is_there_but_cannot_be_read_is_told_of, unread_revisions);
    tcase_add_test(tests, listing_prompts_marks_none_as_seen);
    tcase_add_test(tests, unseen_prompts_are_counted_across_gaps_in_their_ids);
    tcase_add_test(tests, only_the_listed_methods_reach_the_daemon);
    tcase_add_test(tests, a_search_of_what_waits_reads_every_page);
}
