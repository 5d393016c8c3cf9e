/* What the lists and the panel show, ask for and send. */
#include "desk.h"

#include "proto/fields.h"

static const char REVISION[] = "'revision':2,'previousRequestId':'old'";

static const json_t *saved_draft(const char *id) {
    drafts_save(desk.app.context.drafts, &desk.app.context.feed, DRAFTS_ALL);
    return json_object_get(json_object_get(desk.drafts, id), "draft");
}

START_TEST(no_row_of_the_key_table_hides_another) {
    for (const struct binding *row = key_table; row->scopes; row++)
        for (int scope = IN_LIST; scope <= IN_HELP; scope <<= 1)
            for (const char *key = row->characters; *key && row->scopes & scope; key++)
                ck_assert_int_eq(request_of(scope, *key, false).name, row->request);
}

START_TEST(the_help_has_every_key_of_its_view_and_no_other) {
    arrive(KIND_PLAN, "a", "");
    press("\r?");
    for (const struct binding *row = key_table; row->scopes; row++)
        if (row->help && row->scopes & IN_PLAN)
            ASSERT_SHOWS(row->help);
    ASSERT_HIDES("pick a choice");
}

static const char *const list_methods[] = {"item.list", "item.list", "prompt.list", "session.list"};

START_TEST(every_list_gives_the_daemon_its_search_as_typed) {
    press(FORMATTED("%d/", _i + 1));
    type("project:\"my shop\" kind:Plan\033", 10);
    json_t *calls = calls_of(list_methods[_i]);
    ASSERT_TEXT(fields_peek(json_array_get(calls, json_array_size(calls) - 1), "search"),
                "project:\"my shop\" kind:Plan");
    ASSERT_SHOWS("Nothing matches");
}

static const struct {
    enum kind kind;
    const char *keys, *shown, *draft, *answer;
} answers[] = {
    {KIND_PLAN, "a2e", "[x] e auto-approve", "{'choice':'autopilot,autoApproveEdits'}",
     "{'response':{'approved':true,'selectedAction':'autopilot','autoApproveEdits':true}}"},
    {KIND_PLAN, "f  \rr", "─ Reject ─", "{'feedback':'  '}", "{'response':{'approved':false}}"},
    {KIND_PERMISSION, "a2", "(*) 2 Always", "{'choice':'0.1'}",
     "{'allowed':true,'optionId':'always'}"},
    {KIND_PERMISSION, "fno\r", "Deny, with feedback", "{'feedback':'no'}",
     "{'allowed':false,'feedback':'no'}"},
    {KIND_QUESTION, "2", "> (*) 2 Two", "{'choice':'0.1'}", "{'answers':[{'selected':['Two']}]}"},
    {KIND_QUESTION, "2emine\r", "┃ mine", "{'texts':{'0':'mine'}}",
     "{'answers':[{'text':'mine'}]}"},
    {KIND_QUESTION, "r", "Enter decline", NULL, "{'declined':true}"},
};

START_TEST(each_kind_shows_saves_and_sends_its_answer) {
    arrive(answers[_i].kind, "a", "");
    press(FORMATTED("\r%s", answers[_i].keys));
    ASSERT_SHOWS(answers[_i].shown);
    if (answers[_i].draft)
        ASSERT_JSON(saved_draft("a"), answers[_i].draft);
    ASSERT_CALLS("item.answer", 0);
    press("\r");
    ASSERT_ANSWER(answers[_i].answer);
    ck_assert_uint_eq(json_object_size(saved_draft("a")), 0);
}

START_TEST(a_question_opens_with_another_windows_draft_and_enter_alone_does_not_send_it) {
    json_object_set(desk.drafts, "a", parsed("{'version':1,'draft':{'texts':{'0':'theirs'}}}"));
    arrive(KIND_QUESTION, "a", "");
    press("\r\r\r");
    ASSERT_SHOWS("┃ theirs");
    ASSERT_SHOWS("once you have begun one");
    ASSERT_CALLS("item.answer", 0);
    press("a\r");
    ASSERT_ANSWER("{'answers':[{'text':'theirs'}]}");
}

START_TEST(a_permission_prompt_starts_from_once_whatever_its_draft_has) {
    json_object_set(desk.drafts, "a", parsed("{'version':1,'draft':{'choice':'0.1'}}"));
    arrive(KIND_PERMISSION, "a", "");
    press("a\r");
    ASSERT_ANSWER("{'allowed':true}");
}

START_TEST(words_for_a_question_that_ended_are_kept) {
    arrive(KIND_QUESTION, "a", "");
    press("\remine\r");
    change_state("a", "cancelled");
    press("\r");
    ASSERT_SHOWS("Your answer, which was not sent\n  ┃ mine");
    ASSERT_JSON(saved_draft("a"), "{'texts':{'0':'mine'}}");
}

START_TEST(a_choice_outlasts_the_agents_reconnection) {
    arrive(KIND_PLAN, "a", "");
    press("\ra0");
    change_state("a", "abandoned");
    change_state("a", "pending");
    press("a\r");
    ASSERT_ANSWER("{'response':{'approved':true,'selectedAction':'exit_only'}}");
}

static void arrive_revised(void) {
    arrive(KIND_PLAN, "old", "");
    change_state("old", "superseded");
    arrive(KIND_PLAN, "new", REVISION);
}

START_TEST(the_revision_before_is_fetched_once) {
    arrive_revised();
    press("\rd");
    ASSERT_SHOWS("- body-old.");
    int fetches = 0;
    for (size_t i = 0; i < json_array_size(calls_of("item.get")); i++)
        fetches += fields_is(json_array_get(calls_of("item.get"), i), "requestId", "old");
    ck_assert_int_eq(fetches, 1);
}

static const struct {
    const char *failing, *keys, *failure, *healed;
} failures[] = {
    {"old", "\r", "The last revision cannot be read", "3 Changes"},
    {"item.get", "", "no reply in time", "body-new."},
    {"item.list", "2", "no reply in time", "2 History"},
};

START_TEST(a_read_that_failed_says_so_and_heals) {
    arrive_revised();
    desk.failing = failures[_i].failing;
    press(failures[_i].keys);
    ASSERT_SHOWS(failures[_i].failure);
    desk.failing = NULL;
    size_t calls = json_array_size(desk.calls);
    pass(3000);
    ck_assert_uint_gt(json_array_size(desk.calls), calls);
    ASSERT_HIDES(failures[_i].failure);
    ASSERT_SHOWS(failures[_i].healed);
}

START_TEST(an_answer_that_failed_can_be_sent_again) {
    arrive(KIND_PERMISSION, "a", "");
    desk.failing = "item.answer";
    press("a\r");
    ASSERT_SHOWS("not confirmed");
    desk.failing = NULL;
    press("a\r");
    ASSERT_CALLS("item.answer", 2);
    ASSERT_SHOWS("Nothing is waiting");
}

START_TEST(looking_at_the_lists_clears_no_mark) {
    report_session("s", "'state':'idle','unseen':true");
    arrive(KIND_TURN, "a", "");
    press("\t\t\t\t4");
    ASSERT_CALLS("session.markSeen", 0);
    ASSERT_CALLS("item.answer", 0);
    press("d");
    ASSERT_CALLS("session.markSeen", 1);
}

static const struct {
    const char *first, *second, *first_shown, *second_shown;
} worktrees[] = {
    {"'repo':'shop','branch':'cart'", "'repo':'shop','branch':'tax'", " cart ", " tax "},
    {"'repo':'shop','branch':'feature/checkout-one'",
     "'repo':'shop','branch':'feature/checkout-two'", "-one ", "-two "},
    {"'repo':'shop','branch':'feature/PAY-1041-a-new-way-to-pay'",
     "'repo':'shop','branch':'feature/PAY-1042-a-new-way-to-pay'", "1041", "1042"},
    {"'repo':'shop','cwd':'/w/left'", "'repo':'shop','cwd':'/w/right'", " left ", " right "},
    {"'cwd':'/w/online-shop-left'", "'cwd':'/w/online-shop-right'", "left ", "right "},
};

START_TEST(two_worktrees_differ_at_80_columns) {
    static const char common[] = "'agent':'claude-code','host':'a-far-machine'";
    const char *const places[] = {worktrees[_i].first, worktrees[_i].second};
    for (int i = 0; i < 2; i++) {
        arrive(KIND_PERMISSION, FORMATTED("%d", i), FORMATTED("%s,%s", common, places[i]));
        report_session(FORMATTED("session%d", i),
                       FORMATTED("'state':'working',%s,%s", common, places[i]));
    }
    for (const char *const *tab = (const char *[]){"1", "4", NULL}; *tab; tab++) {
        press(*tab);
        const char *rows = FORMATTED("%.*s", (int)(strstr(frame(), "1 of 2") - frame()), frame());
        ck_assert_msg(strstr(rows, worktrees[_i].first_shown) &&
                          strstr(rows, worktrees[_i].second_shown),
                      "%s", rows);
    }
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, desk_set_up, desk_tear_down);
    tcase_add_test(tests, no_row_of_the_key_table_hides_another);
    tcase_add_test(tests, the_help_has_every_key_of_its_view_and_no_other);
    ADD_TABLE(tests, every_list_gives_the_daemon_its_search_as_typed, list_methods);
    ADD_TABLE(tests, each_kind_shows_saves_and_sends_its_answer, answers);
    tcase_add_test(tests,
                   a_question_opens_with_another_windows_draft_and_enter_alone_does_not_send_it);
    tcase_add_test(tests, a_permission_prompt_starts_from_once_whatever_its_draft_has);
    tcase_add_test(tests, words_for_a_question_that_ended_are_kept);
    tcase_add_test(tests, a_choice_outlasts_the_agents_reconnection);
    tcase_add_test(tests, the_revision_before_is_fetched_once);
    ADD_TABLE(tests, a_read_that_failed_says_so_and_heals, failures);
    tcase_add_test(tests, looking_at_the_lists_clears_no_mark);
    ADD_TABLE(tests, two_worktrees_differ_at_80_columns, worktrees);
    tcase_add_test(tests, an_answer_that_failed_can_be_sent_again);
}
