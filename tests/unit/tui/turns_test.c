/* Turns, several items at once, sessions, and starting an agent. */
#include "desk.h"

#include "proto/fields.h"

#define OF_SESSION "'sessionId':'s'"
#define SAME_CALL "'ask':{'tool':'Bash','detail':'make test','format':'command'}"
#define WORKING "'state':'working','canStop':true,"

static void write_words(const char *keys) {
    type(keys, 10);
}

static void assert_order(const char *first, const char *second) {
    const char *at = strstr(frame(), first);
    ck_assert_msg(at && strstr(at, second), "no '%s' before '%s' in\n%s", first, second, frame());
}

static const json_t *call_at(const char *method, size_t index) {
    return json_array_get(calls_of(method), index);
}

START_TEST(what_blocks_comes_first_then_failures_then_finished_turns) {
    arrive(KIND_TURN, "done", "");
    pass(0);
    ASSERT_SHOWS("Inbox (1 finished)");
    ASSERT_HIDES("Nothing is waiting");
    arrive(KIND_TURN, "failed", "'ask':{'outcome':'failed','error':'429'}");
    arrive(KIND_PLAN, "plan", "'createdAt':'2026-02-01T00:00:00.000Z'");
    pass(0);
    assert_order("item-plan.", "item-failed.");
    assert_order("item-failed.", "item-done.");
    ASSERT_SHOWS("Inbox (2 waiting, 1 finished)");
    ASSERT_SHOWS("3 of 3");
}

START_TEST(a_reply_is_sent_as_typed_and_the_next_turn_takes_its_place) {
    arrive(KIND_TURN, "a", OF_SESSION);
    press("r");
    write_words(" Yes,\nplease ");
    for (const char *key = "\025\r\t"; *key; key++)
        app_press(&desk.app, *key, true);
    write_words("\r\r");
    ASSERT_CALLS("item.answer", 0);
    press("\r");
    ASSERT_ANSWER("{'reply':' Yes,\\nplease \\u0015\\n\\t'}");
    report_session("s", WORKING "'activity':'Bash: make'");
    pass(0);
    ASSERT_SHOWS("has not confirmed");
    assert_order("Its session: working", "Bash: make");
    arrive(KIND_TURN, "b", OF_SESSION);
    pass(0);
    ASSERT_SHOWS("body-b.");
    type("d\r", 100);
    ASSERT_CALLS("item.answer", 1);
}

START_TEST(the_next_turn_waits_for_a_box_to_close) {
    arrive(KIND_TURN, "a", OF_SESSION);
    press("rx\r\r/");
    arrive(KIND_TURN, "b", OF_SESSION);
    write_words("rd");
    ASSERT_SHOWS("body-a.");
    press("\r");
    ASSERT_SHOWS("body-b.");
}

START_TEST(the_next_turn_takes_its_row_too) {
    arrive(KIND_TURN, "a", OF_SESSION);
    arrive(KIND_TURN, "other", "'createdAt':'2026-01-02T00:00:00.000Z'");
    press("rx\r\rq");
    change_state("a", "answered");
    arrive(KIND_TURN, "b", OF_SESSION ",'createdAt':'2026-01-03T00:00:00.000Z'");
    pass(0);
    assert_order("item-b.", "item-other.");
    ASSERT_SHOWS("1 of 2");
}

START_TEST(a_refused_reply_is_kept_and_a_blank_one_is_not_begun) {
    arrive(KIND_TURN, "a", "");
    press("r \r\r");
    ASSERT_CALLS("item.answer", 0);
    desk.refusal = "it cannot start with /";
    press("r\025/clear\r\r");
    ASSERT_SHOWS("Nothing was sent: it cannot start with /");
    ASSERT_SHOWS("┃ /clear");
}

START_TEST(a_turn_that_takes_no_reply_says_why) {
    arrive(KIND_TURN, "a", "'ask':{'outcome':'finished','whyNoReply':'No mod.'}");
    press("r");
    ASSERT_HIDES("Ctrl-J");
    ASSERT_SHOWS("\n No mod.");
}

/* What the daemon moved to the next turn, of what was saved before the first ended. */
static const struct {
    const char *saved, *moved, *kept;
} handed_on[] = {
    {NULL, NULL, "{'reply':'Also this'}"},
    {"Also", "Also", "{'reply':'Also this'}"},
    {"Also", "Theirs", "{'reply':'Theirs\\nAlso this'}"},
};

START_TEST(words_that_are_being_typed_go_on_to_the_next_turn) {
    arrive(KIND_TURN, "a", OF_SESSION);
    press("r");
    type("Also", 0);
    if (handed_on[_i].saved)
        context_save_drafts(&desk.app.context);
    json_object_del(desk.drafts, "a");
    change_state("a", "superseded");
    if (handed_on[_i].moved)
        json_object_set(desk.drafts, "b",
                        parsed("{'version':1,'draft':{'feedback':'%s'}}", handed_on[_i].moved));
    arrive(KIND_TURN, "b", OF_SESSION);
    write_words(" this");
    press("\r\r");
    ASSERT_CALLS("item.answer", 0);
    ASSERT_SHOWS("A newer turn is waiting");
    press("or\r\r");
    ASSERT_TEXT(fields_peek(call_at("item.answer", 0), "requestId"), "b");
    ASSERT_ANSWER(handed_on[_i].kept);
}

START_TEST(a_dead_turn_is_resumed_and_a_reply_never_becomes_a_resume_unseen) {
    arrive(KIND_TURN, "a", "");
    press("rGo\r");
    arrive(KIND_TURN, "a", "'goneAt':'2026-01-01T00:00:00.000Z'");
    type("\r", 100);
    ASSERT_CALLS("resume", 0);
    ASSERT_SHOWS("Resume in a new tmux window, with this prompt");
    press("\r");
    ASSERT_JSON(call_at("resume", 0), "{'requestId':'a','prompt':'Go'}");
    ASSERT_CALLS("item.answer", 0);
}

static const struct {
    enum kind kind;
    const char *ask, *keys, *answer;
} at_once[] = {
    {KIND_TURN, "'agent':'x'", "d", "{'dismissed':true}"},
    {KIND_TURN, "'agent':'x'", "rgo\r", "{'reply':'go'}"},
    {KIND_PERMISSION, SAME_CALL, "a", "{'allowed':true}"},
    {KIND_PERMISSION, SAME_CALL, "rfno\r", "{'allowed':false,'feedback':'no'}"},
};

START_TEST(several_are_shown_and_then_answered_each_by_its_digest) {
    const char *ask = at_once[_i].ask;
    arrive(at_once[_i].kind, "a", FORMATTED("%s,'cwd':'/shop','host':'desk'", ask));
    arrive(at_once[_i].kind, "b", FORMATTED("%s,'cwd':'/blog','host':'far'", ask));
    press(FORMATTED("*%s", at_once[_i].keys));
    arrive(at_once[_i].kind, "late", ask);
    pass(0);
    assert_order("on desk · /shop", "on far · /blog");
    press("\r");
    ASSERT_CALLS("item.answer", 2);
    for (size_t i = 0; i < 2; i++)
        ASSERT_JSON(call_at("item.answer", i),
                    FORMATTED("{'requestId':'%c','digest':'of %c','answer':%s}", (int)('a' + i),
                              (int)('a' + i), at_once[_i].answer));
    ASSERT_SHOWS("item-late.");
    ASSERT_SHOWS("1 of 1");
}

START_TEST(only_what_asks_the_same_can_be_marked) {
    arrive(KIND_PERMISSION, "a", "");
    arrive(KIND_PERMISSION, "b", "");
    arrive(KIND_PLAN, "c", "");
    press("xx");
    ASSERT_SHOWS("does not ask the very same");
    press("jx");
    ASSERT_SHOWS("Only turns");
    ASSERT_SHOWS("1 marked");
    press("\033");
    ASSERT_HIDES("marked");
}

START_TEST(prompts_that_would_write_different_things_are_not_answered_at_once) {
    arrive(KIND_PERMISSION, "a", SAME_CALL ",'preview':'+one'");
    arrive(KIND_PERMISSION, "b", SAME_CALL ",'preview':'+two'");
    press("*a");
    ASSERT_SHOWS("do not ask the very same");
}

START_TEST(none_of_several_may_be_skipped_unseen) {
    for (int i = 0; i < 50; i++)
        arrive(KIND_PERMISSION, FORMATTED("%d", i), SAME_CALL);
    press("*aG\r");
    ASSERT_CALLS("item.answer", 0);
    ASSERT_SHOWS("25. ");
    press(" \r");
    ASSERT_CALLS("item.answer", 50);
}

START_TEST(each_failure_among_several_is_reported_and_the_words_are_kept) {
    arrive(KIND_TURN, "sent", "");
    arrive(KIND_TURN, "mute", "'ask':{'outcome':'finished','whyNoReply':'No mod.'}");
    arrive(KIND_TURN, "ended", "");
    arrive(KIND_TURN, "slow", "");
    press("*rgo\r");
    change_state("ended", "cancelled");
    desk.failing = "slow";
    pass(0);
    ASSERT_SHOWS("Reply to 2 turns");
    press("\r");
    ASSERT_SHOWS("1 turn replied to.");
    ASSERT_HIDES("item-sent.");
    assert_order("item-mute.", "No mod.");
    assert_order("item-ended.", "ended meanwhile");
    assert_order("item-slow.", "not confirmed");
    desk.failing = NULL;
    press("r\r\r");
    ASSERT_JSON(call_at("item.answer", 2),
                "{'requestId':'slow','digest':'of slow','answer':{'reply':'go'}}");
}

START_TEST(enter_on_a_session_opens_what_it_asks_or_brings_its_turn_back) {
    report_session("s", "'state':'waiting','items':1");
    arrive(KIND_PERMISSION, "a", OF_SESSION);
    press("4\r");
    ASSERT_SHOWS("body-a.");
    change_state("a", "cancelled");
    report_session("s", "'state':'idle','outcome':'finished','canReopen':true");
    press("q\r");
    ASSERT_CALLS("session.reopen", 1);
    arrive(KIND_TURN, "b", OF_SESSION);
    pass(0);
    ASSERT_SHOWS("body-b.");
    ck_assert_int_eq(desk.jumps, 0);
}

START_TEST(a_stop_is_for_the_turn_that_was_shown) {
    report_session("s", WORKING "'turnId':'1'");
    press("4s");
    report_session("s", WORKING "'turnId':'2'");
    press("\r");
    ASSERT_CALLS("session.stop", 0);
    press("s");
    report_session("s", WORKING "'turnId':'2','activity':'Bash: make'");
    press("\r");
    ASSERT_JSON(call_at("session.stop", 0), "{'ref':'s','turnId':'2'}");
    report_session("s", "'state':'working'");
    press("s");
    ASSERT_SHOWS("only be stopped in its own terminal");
}

START_TEST(a_start_that_fails_keeps_its_prompt) {
    desk.refusal = "No tmux server is running.";
    press("n22wfix\r\rDo it\r");
    assert_order("Start Second", "On fix, in a new worktree of /blog");
    press("\r");
    ASSERT_SHOWS("No tmux server");
    ASSERT_JSON(call_at("start", 0),
                "{'agent':'two','cwd':'/blog','prompt':'Do it','worktree':'fix'}");
    desk.refusal = NULL;
    press("qnw\025\re\r\r");
    ASSERT_JSON(call_at("start", 1), "{'agent':'one','cwd':'/shop','prompt':'Do it'}");
    ASSERT_SHOWS("First was started in /shop");
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, desk_set_up, desk_tear_down);
    tcase_add_test(tests, what_blocks_comes_first_then_failures_then_finished_turns);
    tcase_add_test(tests, a_reply_is_sent_as_typed_and_the_next_turn_takes_its_place);
    tcase_add_test(tests, the_next_turn_waits_for_a_box_to_close);
    tcase_add_test(tests, the_next_turn_takes_its_row_too);
    tcase_add_test(tests, a_refused_reply_is_kept_and_a_blank_one_is_not_begun);
    tcase_add_test(tests, a_turn_that_takes_no_reply_says_why);
    ADD_TABLE(tests, words_that_are_being_typed_go_on_to_the_next_turn, handed_on);
    tcase_add_test(tests, a_dead_turn_is_resumed_and_a_reply_never_becomes_a_resume_unseen);
    ADD_TABLE(tests, several_are_shown_and_then_answered_each_by_its_digest, at_once);
    tcase_add_test(tests, only_what_asks_the_same_can_be_marked);
    tcase_add_test(tests, prompts_that_would_write_different_things_are_not_answered_at_once);
    tcase_add_test(tests, none_of_several_may_be_skipped_unseen);
    tcase_add_test(tests, each_failure_among_several_is_reported_and_the_words_are_kept);
    tcase_add_test(tests, enter_on_a_session_opens_what_it_asks_or_brings_its_turn_back);
    tcase_add_test(tests, a_stop_is_for_the_turn_that_was_shown);
    tcase_add_test(tests, a_start_that_fails_keeps_its_prompt);
}
