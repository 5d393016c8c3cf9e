/* The life of a plan, one rule at a time. */
#include "inbox_fixture.h"

#include "daemon/inbox/kinds/comments.h"
#include "proto/fields.h"

#define GRACE_MS 30000
#define SESSION "{'agent':'x','sessionId':'s'}"
#define APPROVAL "{'approved':true,'selectedAction':'interactive'}"

#define ASSERT_STATE(id, state) ASSERT_TEXT(fields_peek(record_of(id), "state"), state)
#define ASSERT_ANNOUNCED(expected) ck_assert_str_eq(take_announcements(), expected)
#define ASSERT_UNANSWERED(asker, id, state)                                                        \
    ASSERT_JSON((asker)->result,                                                                   \
                "{'requestId':'" id "','state':'" state "','response':{'approved':false}}")

/* A request for a plan of three lines, with further members or other values. */
static json_t *plan(const char *id, const char *members) {
    json_t *params = parsed("{'requestId':'%s','planContent':'# One\\r\\ntwo\\nthree\\n'}", id);
    json_object_update(params, parsed("%s", members));
    return params;
}

static struct asker *ask_via(enum planlatch_via via, const char *id, const char *members) {
    struct asker *asker = try_ask(via, plan(id, members));
    ASSERT_OK(asker, fixture.error);
    return asker;
}

static struct asker *ask(const char *id, const char *members) {
    return ask_via(CONTROL, id, members);
}

static void abandon(struct asker *asker) {
    hang_up(asker);
    pass_time(0);
}

static json_t *approve(const char *id) {
    return respond(parsed("{'requestId':'%s','response':{'approved':true}}", id));
}

static bool cancel_id(enum planlatch_via via, const char *id) {
    return cancel(via, parsed("{'requestId':'%s'}", id));
}

static bool confirm(enum planlatch_via via, const char *id, bool applied, const char *reason) {
    json_t *params =
        keep_json(json_pack("{ss sb ss*}", "requestId", id, "applied", applied, "reason", reason));
    const json_t *result = try_call(inbox_confirm, via, KIND_ANY, params);
    ASSERT_OK(result, fixture.error);
    return fields_is_true(result, "success");
}

static json_t *last_announced(void) {
    size_t count = json_array_size(fixture.announcements);
    return json_object_get(json_array_get(fixture.announcements, count - 1), "params");
}

/* What was announced since the last call, as in "completed a, requested b". */
static const char *take_announcements(void) {
    const char *all = "";
    size_t i;
    json_t *each;
    json_array_foreach (fixture.announcements, i, each)
        all = FORMATTED("%s%s%s %s", all, i ? ", " : "", fields_peek(each, "event").data,
                        fields_peek(json_object_get(each, "params"), "requestId").data);
    json_array_clear(fixture.announcements);
    return all;
}

static void assert_still_waiting(const struct asker *asker, const char *id) {
    ck_assert(asker->waiter.item && !asker->result);
    ASSERT_MEMBERS(record_of(id), "{'state':'pending','completedAt':null,'response':null}");
}

static void set_read_only(bool read_only) {
    const char *sql = read_only ? "PRAGMA query_only = ON" : "PRAGMA query_only = OFF";
    ck_assert_int_eq(sqlite3_exec(fixture.database->handle, sql, NULL, NULL, NULL), SQLITE_OK);
}

START_TEST(request_is_stored_announced_and_left_waiting) {
    struct asker *asker = ask("a", "{}");
    ASSERT_MEMBERS(record_of("a"), "{'via':'control','revision':1,'previousRequestId':null,"
                                   "'summary':'One','createdAt':'2001-09-09T01:46:40.000Z'}");
    ck_assert(json_equal(last_announced(), record_of("a")));
    ASSERT_ANNOUNCED("requested a");
    ck_assert_uint_eq(fixture.inbox->pending.counts[KIND_ANY], 1);
    ck_assert_int_eq(fixture.inbox->next_tick, TIME_NEVER);
    assert_still_waiting(asker, "a");
}
END_TEST

START_TEST(answer_reaches_every_waiter_and_the_record) {
    const struct asker *askers[] = {ask("a", "{}"), ask("a", "{}")};
    const struct asker *other = ask("b", "{}");
    pass_time(1500);
    const json_t *reply = approve("a");
    ASSERT_MEMBERS(reply, "{'success':true}");
    ASSERT_MEMBERS(json_object_get(reply, "plan"), "{'state':'answered','planContent':null}");
    for (size_t i = 0; i < COUNT_OF(askers); i++)
        ASSERT_JSON(askers[i]->result,
                    "{'requestId':'a','state':'answered','response':" APPROVAL "}");
    ASSERT_MEMBERS(record_of("a"), "{'state':'answered','response':" APPROVAL ",'delivered':true,"
                                   "'answeredBy':{'name':'ui','pid':42},'applied':null,"
                                   "'completedAt':'2001-09-09T01:46:41.500Z'}");
    ASSERT_ANNOUNCED("requested a, requested b, completed a");
    ck_assert_uint_eq(fixture.inbox->pending.counts[KIND_ANY], 1);
    assert_still_waiting(other, "b");
}
END_TEST

START_TEST(first_answer_wins_and_a_later_one_learns_of_it) {
    const struct asker *asker = ask("a", "{}");
    respond(parsed("{'requestId':'a','response':{'approved':false,'feedback':'no'}}"));
    const json_t *late = approve("a");
    ASSERT_MEMBERS(late, "{'success':false}");
    const char *rejected = "{'state':'answered','response':{'approved':false,'feedback':'no'}}";
    ASSERT_MEMBERS(json_object_get(late, "plan"), rejected);
    ASSERT_MEMBERS(asker->result, rejected);
    ASSERT_MEMBERS(ask("a", "{}")->result, rejected);
    ck_assert(!cancel_id(CONTROL, "a"));
    ASSERT_ANNOUNCED("requested a, completed a");
}
END_TEST

START_TEST(unknown_plan_is_no_success_and_no_error) {
    ASSERT_JSON(approve("a"), "{'success':false}");
    ck_assert(!cancel_id(CONTROL, "a"));
    ck_assert(!cancel(CONTROL, parsed(SESSION)));
    ck_assert(!confirm(CONTROL, "a", true, NULL));
    ASSERT_ANNOUNCED("");
}
END_TEST

START_TEST(slow_delivery_is_recorded_once_it_is_done) {
    ask("a", "{}")->is_slow = true;
    approve("a");
    ASSERT_MEMBERS(record_of("a"), "{'delivered':false}");
    inbox_mark_delivered(fixture.inbox, "a");
    inbox_mark_delivered(fixture.inbox, "a");
    pass_time(0);
    ASSERT_MEMBERS(record_of("a"), "{'delivered':true}");
    ASSERT_ANNOUNCED("requested a, completed a, updated a");
}
END_TEST

static const struct {
    const char *members, *named;
} conflicts[] = {
    {"{'planContent':'# One\\nother'}", "planContent"},
    {"{'summary':'Other'}", "summary"},
    {"{'agent':'x'}", "agent"},
    {"{'sessionId':'s'}", "sessionId"},
    {"{'subagentId':'t'}", "subagentId"},
    {"{'cwd':'/prod'}", "cwd"},
    {"{'host':'prod'}", "host"},
    {"{'actions':['autopilot']}", "actions"},
    {"{'actionNotes':{'autopilot':'All'}}", "actionNotes"},
    {"{'canEdit':true}", "canEdit"},
    {"{'canDefer':true}", "canDefer"},
};

START_TEST(request_sent_again_must_ask_the_same) {
    ask("a", "{}");
    ck_assert_ptr_null(try_ask(CONTROL, plan("a", conflicts[_i].members)));
    ASSERT_ERROR(fixture.error, -32003, conflicts[_i].named);
    ASSERT_MEMBERS(approve("a"), "{'success':true}");
    restart(0);
    ck_assert_ptr_null(try_ask(CONTROL, plan("a", conflicts[_i].members)));
    ck_assert_int_eq(fixture.error.code, -32003);
}
END_TEST

START_TEST(request_sent_again_keeps_the_first_of_what_is_not_compared) {
    ask("a", "{'model':'first','timeoutMs':100,'terminal':{'tmuxPane':'%1'}}");
    const json_t *before = record_of("a");
    assert_still_waiting(ask("a", "{'model':'second','cwd':'','recommendedAction':'autopilot'}"),
                         "a");
    ck_assert(json_equal(record_of("a"), before));
}
END_TEST

static json_t *approve_as_shown(const char *id, const json_t *shown) {
    return respond(parsed("{'requestId':'%s','response':{'approved':true},'digest':'%s'}", id,
                          fields_peek(shown, "digest").data));
}

START_TEST(answer_to_another_text_changes_nothing) {
    ask("shown", "{}");
    const struct asker *other = ask("other", conflicts[_i].members);
    take_announcements();
    ck_assert_ptr_null(approve_as_shown("other", record_of("shown")));
    ASSERT_ERROR(fixture.error, -32003, "digest");
    assert_still_waiting(other, "other");
    ASSERT_ANNOUNCED("");
    ASSERT_MEMBERS(approve_as_shown("shown", record_of("shown")), "{'success':true}");
    ck_assert_ptr_null(approve_as_shown("shown", record_of("other")));
}
END_TEST

/* Digests are stored, and UIs keep them, so the way to compute them cannot change. */
START_TEST(digest_is_the_same_in_every_release) {
    ask("a", "{'cwd':'/src','model':'m','timeoutMs':5}");
    ASSERT_MEMBERS(record_of("a"),
                   "{'digest':'54ffcdd82a96d12dda2b93983c0f7280fb7e1402d0b2ac3933aeeb053e21d466'}");
}
END_TEST

START_TEST(answer_given_elsewhere_is_recorded_and_never_delivered) {
    const struct asker *asker = ask("a", "{}");
    ck_assert(cancel(CONTROL, parsed("{'requestId':'a','answeredElsewhere':{'approved':true}}")));
    ASSERT_UNANSWERED(asker, "a", "cancelled");
    ASSERT_UNANSWERED(ask("a", "{}"), "a", "cancelled");
    ck_assert(!cancel_id(CONTROL, "a"));
    ASSERT_MEMBERS(record_of("a"), "{'answeredElsewhere':{'approved':true},'response':null}");
    ASSERT_ANNOUNCED("requested a, completed a");
}
END_TEST

START_TEST(cancelling_by_session_needs_the_same_agent) {
    const struct asker *asker = ask("a", SESSION);
    ck_assert(!cancel(CONTROL, parsed("{'agent':'y','sessionId':'s'}")));
    ck_assert(!cancel(CONTROL, parsed("{'agent':'x','sessionId':'t'}")));
    ck_assert(cancel(CONTROL, parsed(SESSION)));
    ASSERT_UNANSWERED(asker, "a", "cancelled");
}
END_TEST

START_TEST(cancelling_by_session_needs_a_host_if_several_have_it) {
    const struct asker *first = ask("a", "{'sessionId':'s','host':'one'}");
    const struct asker *second = ask_via(AGENT, "b", "{'sessionId':'s','host':'two'}");
    const struct asker *subagent = ask("c", "{'sessionId':'s','host':'one','subagentId':'t'}");
    ck_assert(!cancel(CONTROL, parsed("{'sessionId':'s'}")));
    ck_assert(!cancel(CONTROL, parsed("{'sessionId':'s','host':'three'}")));
    ck_assert(cancel(CONTROL, parsed("{'sessionId':'s','host':'one'}")));
    ASSERT_UNANSWERED(first, "a", "cancelled");
    assert_still_waiting(second, "b");
    ck_assert(cancel(CONTROL, parsed("{'sessionId':'s'}")));
    ASSERT_UNANSWERED(second, "b", "cancelled");
    assert_still_waiting(subagent, "c");
    ck_assert(cancel(CONTROL, parsed("{'sessionId':'s','subagentId':'t'}")));
}
END_TEST

START_TEST(session_id_alone_writes_no_approval_from_the_agent_socket) {
    ask_via(AGENT, "a", SESSION);
    ck_assert(cancel(
        AGENT, parsed("{'agent':'x','sessionId':'s','answeredElsewhere':{'approved':true}}")));
    ASSERT_MEMBERS(record_of("a"), "{'state':'cancelled','answeredElsewhere':null}");
    ask_via(AGENT, "b", SESSION);
    ck_assert(cancel(AGENT, parsed("{'requestId':'b','answeredElsewhere':{'approved':true}}")));
    ASSERT_MEMBERS(record_of("b"), "{'answeredElsewhere':{'approved':true}}");
}
END_TEST

START_TEST(deadline_ignores_the_wall_clock) {
    const int64_t day = 86400000;
    const struct asker *asker = ask("a", "{'timeoutMs':100}");
    fixture.now.wall += day;
    pass_time(99);
    assert_still_waiting(asker, "a");
    fixture.now.wall -= 2 * day;
    pass_time(1);
    ASSERT_UNANSWERED(asker, "a", "expired");

    ask("b", "{'timeoutMs':100}");
    fixture.now.wall -= day;
    restart(0);
    pass_time(100);
    ASSERT_STATE("b", "expired");
}
END_TEST

START_TEST(abandoned_plan_can_be_cancelled_for_good) {
    abandon(ask("a", "{}"));
    ck_assert(cancel_id(CONTROL, "a"));
    ASSERT_UNANSWERED(ask("a", "{}"), "a", "cancelled");
    ASSERT_ANNOUNCED("requested a, completed a, updated a");
}
END_TEST

START_TEST(plan_expires_at_its_deadline_and_not_before) {
    const struct asker *asker = ask("a", "{'timeoutMs':100}");
    pass_time(99);
    assert_still_waiting(asker, "a");
    pass_time(1);
    ASSERT_UNANSWERED(asker, "a", "expired");
    ASSERT_ANNOUNCED("requested a, completed a");
    ck_assert_int_eq(fixture.inbox->next_tick, TIME_NEVER);
}
END_TEST

START_TEST(answer_past_the_deadline_loses_even_before_the_tick) {
    const struct asker *asker = ask("a", "{'timeoutMs':100}");
    skip_time(100);
    ASSERT_MEMBERS(approve("a"), "{'success':false}");
    ASSERT_UNANSWERED(asker, "a", "expired");
}
END_TEST

START_TEST(plan_is_abandoned_when_its_last_waiter_leaves) {
    struct asker *first = ask("a", "{}"), *second = ask("a", "{}");
    abandon(first);
    assert_still_waiting(second, "a");
    abandon(second);
    ASSERT_STATE("a", "abandoned");
    ASSERT_MEMBERS(approve("a"), "{'success':false}");
    ck_assert(!first->result && !second->result);
    ASSERT_ANNOUNCED("requested a, completed a");
}
END_TEST

START_TEST(answer_after_a_hang_up_loses_even_before_the_tick) {
    hang_up(ask("a", "{}"));
    ASSERT_MEMBERS(approve("a"), "{'success':false}");
    ASSERT_STATE("a", "abandoned");
}
END_TEST

START_TEST(revived_plan_keeps_its_revision_and_deadline) {
    const char *members = "{'sessionId':'s','timeoutMs':100}";
    ask("a", members);
    struct asker *asker = ask("b", members);
    json_t *before = keep_json(json_deep_copy(record_of("b")));
    abandon(asker);
    take_announcements();
    pass_time(60);

    asker = ask("b", members);
    json_t *nonce = json_object_get(record_of("b"), "nonce");
    ck_assert(!json_equal(nonce, json_object_get(before, "nonce")));
    json_object_set(before, "nonce", nonce);
    ck_assert(json_equal(record_of("b"), before));
    ck_assert(json_equal(last_announced(), before));
    ASSERT_ANNOUNCED("requested b");
    pass_time(40);
    ASSERT_UNANSWERED(asker, "b", "expired");
}
END_TEST

START_TEST(plan_is_not_revived_past_its_deadline) {
    abandon(ask("a", "{'timeoutMs':100}"));
    pass_time(100);
    ASSERT_UNANSWERED(ask("a", "{'timeoutMs':100}"), "a", "expired");
}
END_TEST

START_TEST(plan_is_not_revived_behind_a_newer_one) {
    abandon(ask("a", SESSION));
    const struct asker *newer = ask("b", SESSION);
    ASSERT_UNANSWERED(ask("a", SESSION), "a", "superseded");
    ASSERT_STATE("a", "superseded");
    assert_still_waiting(newer, "b");
}
END_TEST

START_TEST(newer_plan_supersedes_a_pending_one_only) {
    const struct asker *first = ask("a", SESSION);
    ask("b", SESSION);
    ASSERT_UNANSWERED(first, "a", "superseded");
    ASSERT_MEMBERS(approve("a"), "{'success':false}");
    approve("b");
    restart(0);
    ask("c", SESSION);
    ASSERT_MEMBERS(record_of("b"), "{'state':'answered','revision':2,'previousRequestId':'a'}");
    ASSERT_MEMBERS(record_of("c"), "{'state':'pending','revision':3,'previousRequestId':'b'}");
    ASSERT_ANNOUNCED("requested a, completed a, requested b, completed b, requested c");
}
END_TEST

static const struct {
    const char *first, *second;
    enum planlatch_via first_via, second_via;
} strangers[] = {
    {SESSION, "{'agent':'x','sessionId':'t'}", CONTROL, CONTROL},
    {SESSION, "{'agent':'y','sessionId':'s'}", CONTROL, CONTROL},
    {SESSION, "{'sessionId':'s'}", CONTROL, CONTROL},
    {SESSION, "{'agent':'x','sessionId':'s\\u0000t'}", CONTROL, CONTROL},
    {"{'sessionId':'s','host':'one'}", "{'sessionId':'s','host':'two'}", CONTROL, CONTROL},
    {"{'sessionId':'s','subagentId':'1'}", "{'sessionId':'s','subagentId':'2'}", CONTROL, CONTROL},
    {"{'sessionId':'s','subagentId':'1'}", "{'sessionId':'s'}", CONTROL, CONTROL},
    {"{'agent':'x'}", "{'agent':'x'}", CONTROL, CONTROL},
    {SESSION, SESSION, CONTROL, AGENT},
    {SESSION, SESSION, AGENT, CONTROL},
};

START_TEST(revisions_need_the_same_session_on_the_same_socket) {
    const struct asker *first = ask_via(strangers[_i].first_via, "a", strangers[_i].first);
    ask_via(strangers[_i].second_via, "b", strangers[_i].second);
    assert_still_waiting(first, "a");
    ASSERT_MEMBERS(record_of("b"), "{'revision':1,'previousRequestId':null}");
}
END_TEST

START_TEST(agent_socket_cannot_touch_a_control_plan) {
    const struct asker *asker = ask("a", SESSION);
    ck_assert_ptr_null(try_ask(AGENT, plan("a", SESSION)));
    ck_assert_int_eq(fixture.error.code, -32003);
    ck_assert(!cancel_id(AGENT, "a"));
    ck_assert(!cancel(AGENT, parsed(SESSION)));
    assert_still_waiting(asker, "a");

    approve("a");
    ck_assert_ptr_null(try_ask(AGENT, plan("a", SESSION)));
    ck_assert(!confirm(AGENT, "a", false, NULL));
    ASSERT_ANNOUNCED("requested a, completed a");
}
END_TEST

START_TEST(agent_socket_cannot_tell_a_right_guess_from_a_wrong_one) {
    ask("a", "{}");
    ck_assert_ptr_null(try_ask(AGENT, plan("a", "{}")));
    struct planlatch_error right = fixture.error;
    ck_assert_ptr_null(try_ask(AGENT, plan("a", conflicts[_i].members)));
    ck_assert_str_eq(fixture.error.message, right.message);
}
END_TEST

static const enum planlatch_via sockets[] = {CONTROL, AGENT};

START_TEST(either_socket_can_touch_an_agent_plan) {
    ask_via(AGENT, "a", SESSION);
    const struct asker *joined = ask_via(sockets[_i], "a", SESSION);
    ASSERT_MEMBERS(record_of("a"), "{'via':'agent'}");
    ck_assert(cancel(sockets[_i], parsed(SESSION)));
    ASSERT_UNANSWERED(joined, "a", "cancelled");

    ask_via(AGENT, "b", SESSION);
    approve("b");
    ck_assert(confirm(sockets[_i], "b", true, NULL));
    ASSERT_MEMBERS(record_of("b"), "{'applied':true,'appliedReason':null}");
}
END_TEST

START_TEST(comments_are_kept_and_quoted_in_the_feedback) {
    const char *comments = "[{'startLine':1,'endLine':2,'text':'Why?'},"
                           "{'startLine':3,'endLine':3,'text':'Drop\\u0000it.'}]";
    const struct asker *asker = ask("a", "{}");
    respond(parsed("{'requestId':'a','response':{'approved':false,'feedback':'Close.'},"
                   "'comments':%s}",
                   comments));
    ASSERT_JSON(json_object_get(asker->result, "response"),
                "{'approved':false,'feedback':'Close.\\n\\n"
                "On lines 1-2 of the plan:\\n> # One\\n> two\\n\\nWhy?\\n\\n"
                "On line 3 of the plan:\\n> three\\n\\nDrop\\u0000it.'}");
    ASSERT_JSON(json_object_get(record_of("a"), "comments"), comments);
    ck_assert(json_equal(ask("a", "{}")->result, asker->result));
}
END_TEST

START_TEST(comments_alone_become_the_feedback_of_an_approval) {
    const struct asker *asker = ask("a", "{'planContent':'one\\rstill one\\nlast'}");
    respond(parsed("{'requestId':'a','response':{'approved':true},"
                   "'comments':[{'startLine':2,'endLine':2,'text':'Careful.'}]}"));
    ASSERT_MEMBERS(json_object_get(asker->result, "response"),
                   "{'approved':true,'feedback':'On line 2 of the plan:\\n> last\\n\\nCareful.'}");
}
END_TEST

START_TEST(edited_plan_reaches_the_agent_and_leaves_the_original) {
    const struct asker *asker = ask("a", "{'canEdit':true}");
    respond(parsed("{'requestId':'a','response':{'approved':true},'editedPlan':'# New'}"));
    ASSERT_MEMBERS(asker->result, "{'editedPlan':'# New'}");
    ck_assert(confirm(CONTROL, "a", true, NULL));
    ASSERT_MEMBERS(ask("a", "{'canEdit':true}")->result, "{'editedPlan':'# New'}");
    ASSERT_MEMBERS(record_of("a"),
                   "{'editedPlan':'# New','planContent':'# One\\r\\ntwo\\nthree\\n'}");
}
END_TEST

#define COMMENT(members) "'response':{'approved':false},'comments':[{" members "}]"

static const struct {
    const char *request, *answer, *named;
} bad_answers[] = {
    {"{'actions':['autopilot']}", "'response':{'approved':true}", "interactive"},
    {"{}", "'response':{'approved':true,'deferImplementation':true}", "canDefer"},
    {"{}", "'response':{'approved':true},'editedPlan':'# New'", "canEdit"},
    {"{'canEdit':true}", "'response':{'approved':false},'editedPlan':'# New'", "approval"},
    {"{'canEdit':true}", "'response':{'approved':true},'editedPlan':''", "editedPlan"},
    {"{}", COMMENT("'startLine':0,'endLine':1,'text':'t'"), "startLine"},
    {"{}", COMMENT("'startLine':4,'endLine':4,'text':'t'"), "startLine"},
    {"{}", COMMENT("'startLine':3,'endLine':4,'text':'t'"), "endLine"},
    {"{}", COMMENT("'startLine':2,'endLine':1,'text':'t'"), "endLine"},
    {"{}", COMMENT("'startLine':1,'endLine':1"), "text"},
    {"{}", COMMENT("'startLine':1,'endLine':1,'text':'t','note':'n'"), "note"},
    {"{}", "'response':{'approved':false},'comments':['t']", "comments[0]"},
    {"{'planContent':null,'summary':'s'}", COMMENT("'startLine':1,'endLine':1,'text':'t'"),
     "startLine"},
};

START_TEST(bad_answer_leaves_the_plan_pending) {
    const struct asker *asker = ask("a", bad_answers[_i].request);
    ck_assert_ptr_null(respond(parsed("{'requestId':'a',%s}", bad_answers[_i].answer)));
    ASSERT_ERROR(fixture.error, -32602, bad_answers[_i].named);
    assert_still_waiting(asker, "a");
    ASSERT_ANNOUNCED("requested a");

    respond(parsed("{'requestId':'a','response':{'approved':false}}"));
    ASSERT_JSON(asker->result,
                "{'requestId':'a','state':'answered','response':{'approved':false}}");
}
END_TEST

static json_t *reject_with_comments(const char *id, size_t count) {
    const char *comment = "{'startLine':1,'endLine':1,'text':'t'}";
    return respond(parsed("{'requestId':'%s','response':{'approved':false},'comments':[%s%s]}", id,
                          comment, repeated(FORMATTED(",%s", comment), count - 1)));
}

START_TEST(comments_are_limited_in_number_and_in_what_they_quote) {
    ask("short", "{}");
    ck_assert_ptr_null(reject_with_comments("short", COMMENTS_MAX + 1));
    ASSERT_ERROR(fixture.error, -32004, "comments");
    ASSERT_MEMBERS(reject_with_comments("short", COMMENTS_MAX), "{'success':true}");

    ask("long", FORMATTED("{'planContent':'%s'}", repeated("x", 1 << 20)));
    ck_assert_ptr_null(reject_with_comments("long", 9));
    ASSERT_ERROR(fixture.error, -32004, "quote");
}
END_TEST

START_TEST(only_an_answered_plan_is_confirmed_and_only_once) {
    ask("a", "{}");
    ask("b", "{}");
    ck_assert(!confirm(CONTROL, "a", true, NULL));
    approve("a");
    cancel_id(CONTROL, "b");
    take_announcements();

    ck_assert(!confirm(CONTROL, "b", true, NULL));
    ck_assert(confirm(CONTROL, "a", false, "too late"));
    ck_assert(!confirm(CONTROL, "a", true, NULL));
    const char *confirmed = "{'state':'answered','applied':false,'appliedReason':'too late'}";
    ASSERT_MEMBERS(record_of("a"), confirmed);
    ASSERT_MEMBERS(last_announced(), confirmed);
    ASSERT_ANNOUNCED("updated a");
}
END_TEST

START_TEST(after_a_restart_plans_not_resent_in_30_s_are_abandoned) {
    ask("a", "{}");
    ask("b", "{}");
    take_announcements();
    restart(10 * GRACE_MS);
    pass_time(GRACE_MS - 1);
    ck_assert_uint_eq(fixture.inbox->pending.counts[KIND_ANY], 2);
    const struct asker *resent = ask("b", "{}");
    ASSERT_ANNOUNCED("");

    pass_time(1);
    ASSERT_STATE("a", "abandoned");
    pass_time(10 * GRACE_MS);
    assert_still_waiting(resent, "b");
    ASSERT_ANNOUNCED("completed a");
}
END_TEST

START_TEST(answer_in_the_grace_period_waits_for_its_agent) {
    ask("a", "{}");
    restart(0);
    ASSERT_MEMBERS(approve("a"), "{'success':true}");
    pass_time(2 * GRACE_MS);
    ASSERT_MEMBERS(record_of("a"), "{'state':'answered','delivered':false}");
    ASSERT_MEMBERS(ask("a", "{}")->result, "{'state':'answered','response':" APPROVAL "}");
    ASSERT_MEMBERS(record_of("a"), "{'delivered':true}");
    ASSERT_ANNOUNCED("requested a, completed a, updated a");
}
END_TEST

START_TEST(deadline_runs_while_the_daemon_is_down) {
    ask("a", "{'timeoutMs':100}");
    restart(100);
    pass_time(0);
    ASSERT_STATE("a", "expired");
}
END_TEST

static bool try_new_plan(void) {
    return try_ask(CONTROL, plan("new", "{}"));
}

static bool try_revision(void) {
    return try_ask(CONTROL, plan("new", SESSION));
}

static bool try_revival(void) {
    return try_ask(CONTROL, plan("abandoned", "{}"));
}

static bool try_answer(void) {
    return json_object_get(approve("pending"), "success") == json_true();
}

static bool try_confirm(void) {
    json_t *params = parsed("{'requestId':'answered','applied':true}");
    return fields_is_true(try_call(inbox_confirm, CONTROL, KIND_ANY, params), "success");
}

static bool (*const changes[])(void) = {try_new_plan, try_revision, try_revival, try_answer,
                                        try_confirm};

static int refuse_commit(void *context) {
    (void)context;
    return 1;
}

START_TEST(failed_commit_changes_nothing) {
    abandon(ask("abandoned", "{}"));
    ask("answered", "{}");
    approve("answered");
    const struct asker *asker = ask("pending", SESSION);
    take_announcements();

    /* Unlike query_only, this lets every statement run and fails at the commit. */
    sqlite3_commit_hook(fixture.database->handle, refuse_commit, NULL);
    ck_assert(!changes[_i]());
    ASSERT_ERROR(fixture.error, -32005, "store");
    assert_still_waiting(asker, "pending");
    ASSERT_STATE("abandoned", "abandoned");
    ASSERT_MEMBERS(record_of("answered"), "{'applied':null}");
    ck_assert_ptr_null(record_of("new"));
    ck_assert_uint_eq(fixture.inbox->pending.counts[KIND_ANY], 1);
    ASSERT_ANNOUNCED("");

    sqlite3_commit_hook(fixture.database->handle, NULL, NULL);
    ASSERT_OK(changes[_i](), fixture.error);
}
END_TEST

START_TEST(cancel_frees_its_agent_when_the_store_fails_and_is_stored_later) {
    const struct asker *asker = ask("pending", "{}");
    sqlite3_commit_hook(fixture.database->handle, refuse_commit, NULL);
    ck_assert(cancel_id(CONTROL, "pending"));
    ASSERT_MEMBERS(asker->result, "{'state':'cancelled'}");
    const struct asker *again = ask("pending", "{}");
    pass_time(1000);
    ASSERT_MEMBERS(again->result, "{'state':'cancelled'}");

    sqlite3_commit_hook(fixture.database->handle, NULL, NULL);
    ck_assert_ptr_eq(json_object_get(approve("pending"), "success"), json_false());
    ASSERT_STATE("pending", "cancelled");
}
END_TEST

START_TEST(blocked_prompts_text_goes_after_a_day) {
    json_t *params = parsed("{'outcome':{'prompt_kept':false},'prompt':'a key'}");
    ck_assert_ptr_nonnull(try_call(inbox_report_prompt, CONTROL, KIND_ANY, params));
    ask("other", "{}");
    approve("other");
    for (int64_t left = BLOCKED_TEXT_LIFE_MS - 1, step = 0; step < 2; step++, left = 1) {
        pass_time(left);
        json_t *record = parsed("{'id':1}");
        blocked_texts_attach(&fixture.inbox->blocked_texts, record);
        ASSERT_MEMBERS(record, step ? "{'prompt':null}" : "{'prompt':'a key'}");
    }
}
END_TEST

START_TEST(timeout_fires_when_the_store_fails_and_is_stored_later) {
    struct asker *leaver = ask("left", "{}");
    const struct asker *first = ask("a", "{'timeoutMs':100}");
    const struct asker *second = ask("b", "{'timeoutMs':200}");
    take_announcements();
    set_read_only(true);
    hang_up(leaver);
    pass_time(100);
    ASSERT_UNANSWERED(first, "a", "expired");
    assert_still_waiting(second, "b");
    pass_time(100);
    ASSERT_UNANSWERED(second, "b", "expired");
    ck_assert_ptr_null(approve("a"));
    ASSERT_ANNOUNCED("");

    set_read_only(false);
    pass_time(GRACE_MS);
    ASSERT_STATE("a", "expired");
    ASSERT_ANNOUNCED("completed left, completed a, completed b");
}
END_TEST

START_TEST(ten_thousand_plans_may_be_pending_and_no_more) {
    abandon(ask("abandoned", "{}"));
    ask("first", SESSION);
    for (int i = 1; i < 10000; i++)
        ask(FORMATTED("%d", i), "{}");
    ck_assert_ptr_null(try_ask(CONTROL, plan("extra", "{}")));
    ASSERT_ERROR(fixture.error, -32004, "10000");
    ck_assert_ptr_null(record_of("extra"));
    ck_assert_ptr_null(try_ask(CONTROL, plan("abandoned", "{}")));
    ck_assert_int_eq(fixture.error.code, -32004);

    /* Neither joining nor superseding takes more room. */
    assert_still_waiting(ask("1", "{}"), "1");
    assert_still_waiting(ask("second", SESSION), "second");
    approve("1");
    assert_still_waiting(ask("extra", "{}"), "extra");
    ck_assert_uint_eq(fixture.inbox->pending.counts[KIND_ANY], 10000);
}
END_TEST

START_TEST(pending_text_is_limited_in_total) {
    struct pending_table table = {0};
    AUTO_ITEM struct item item = {.record = json_incref(parsed("{'requestId':'a'}"))};
    size_t record = strlen(item_encoded(&item));
    item.content_length = PENDING_BYTES_MAX - 2 * record - 10;
    struct pending *large = pending_add(&table, &item, fixture.now);
    item.content_length = 10;
    ck_assert(pending_has_room(&table, &item, NULL, &fixture.error));
    item.content_length = 11;
    ck_assert(!pending_has_room(&table, &item, NULL, &fixture.error));
    ASSERT_ERROR(fixture.error, -32004, "MiB");
    item.content_length = PENDING_BYTES_MAX - record;
    ck_assert(pending_has_room(&table, &item, large, &fixture.error));
    pending_remove(&table, large);
    ck_assert(pending_has_room(&table, &item, NULL, &fixture.error));
}
END_TEST

START_TEST(many_endings_are_spread_over_ticks) {
    for (int i = 0; i < 300; i++)
        ask(FORMATTED("%d", i), "{'timeoutMs':1}");
    skip_time(1);
    inbox_tick(fixture.inbox, fixture.now);
    ck_assert_uint_gt(fixture.inbox->pending.counts[KIND_ANY], 0);
    pass_time(0);
    ck_assert_uint_eq(fixture.inbox->pending.counts[KIND_ANY], 0);
    ck_assert_uint_eq(json_array_size(fixture.announcements), 600);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_test(tests, request_is_stored_announced_and_left_waiting);
    tcase_add_test(tests, answer_reaches_every_waiter_and_the_record);
    tcase_add_test(tests, first_answer_wins_and_a_later_one_learns_of_it);
    tcase_add_test(tests, unknown_plan_is_no_success_and_no_error);
    tcase_add_test(tests, slow_delivery_is_recorded_once_it_is_done);
    ADD_TABLE(tests, request_sent_again_must_ask_the_same, conflicts);
    tcase_add_test(tests, request_sent_again_keeps_the_first_of_what_is_not_compared);
    ADD_TABLE(tests, answer_to_another_text_changes_nothing, conflicts);
    tcase_add_test(tests, digest_is_the_same_in_every_release);
    tcase_add_test(tests, cancelling_by_session_needs_a_host_if_several_have_it);
    tcase_add_test(tests, session_id_alone_writes_no_approval_from_the_agent_socket);
    tcase_add_test(tests, deadline_ignores_the_wall_clock);
    tcase_add_test(tests, answer_given_elsewhere_is_recorded_and_never_delivered);
    tcase_add_test(tests, cancelling_by_session_needs_the_same_agent);
    tcase_add_test(tests, abandoned_plan_can_be_cancelled_for_good);
    tcase_add_test(tests, plan_expires_at_its_deadline_and_not_before);
    tcase_add_test(tests, answer_past_the_deadline_loses_even_before_the_tick);
    tcase_add_test(tests, plan_is_abandoned_when_its_last_waiter_leaves);
    tcase_add_test(tests, answer_after_a_hang_up_loses_even_before_the_tick);
    tcase_add_test(tests, revived_plan_keeps_its_revision_and_deadline);
    tcase_add_test(tests, plan_is_not_revived_past_its_deadline);
    tcase_add_test(tests, plan_is_not_revived_behind_a_newer_one);
    tcase_add_test(tests, newer_plan_supersedes_a_pending_one_only);
    ADD_TABLE(tests, revisions_need_the_same_session_on_the_same_socket, strangers);
    tcase_add_test(tests, agent_socket_cannot_touch_a_control_plan);
    ADD_TABLE(tests, agent_socket_cannot_tell_a_right_guess_from_a_wrong_one, conflicts);
    ADD_TABLE(tests, either_socket_can_touch_an_agent_plan, sockets);
    tcase_add_test(tests, comments_are_kept_and_quoted_in_the_feedback);
    tcase_add_test(tests, comments_alone_become_the_feedback_of_an_approval);
    tcase_add_test(tests, edited_plan_reaches_the_agent_and_leaves_the_original);
    ADD_TABLE(tests, bad_answer_leaves_the_plan_pending, bad_answers);
    tcase_add_test(tests, comments_are_limited_in_number_and_in_what_they_quote);
    tcase_add_test(tests, only_an_answered_plan_is_confirmed_and_only_once);
    tcase_add_test(tests, after_a_restart_plans_not_resent_in_30_s_are_abandoned);
    tcase_add_test(tests, answer_in_the_grace_period_waits_for_its_agent);
    tcase_add_test(tests, deadline_runs_while_the_daemon_is_down);
    ADD_TABLE(tests, failed_commit_changes_nothing, changes);
    tcase_add_test(tests, cancel_frees_its_agent_when_the_store_fails_and_is_stored_later);
    tcase_add_test(tests, blocked_prompts_text_goes_after_a_day);
    tcase_add_test(tests, timeout_fires_when_the_store_fails_and_is_stored_later);
    tcase_add_test(tests, ten_thousand_plans_may_be_pending_and_no_more);
    tcase_add_test(tests, pending_text_is_limited_in_total);
    tcase_add_test(tests, many_endings_are_spread_over_ticks);
}
