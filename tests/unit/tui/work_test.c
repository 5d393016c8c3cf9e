/* Reviewing a turn's work. */
#include "desk.h"

#include "proto/fields.h"

#define OF_SESSION "'sessionId':'s'"
#define CART                                                                                       \
    "{'path':'cart.c','status':'modified','mark':'c1','patch':"                                    \
    "'@@ -7,4 +7,4 @@\\n seven\\n-eight\\n-nine\\n+EIGHT\\n+NINE\\n ten\\n'}"
#define BIG "{'path':'big.bin','status':'added','mark':'b1','whyNoPatch':'too large to show'}"
#define ON_NINE "'path':'cart.c','startLine':9,'endLine':9"

static void open_with(const char *files) {
    arrive(KIND_TURN, "a", OF_SESSION);
    attach("a", parsed("{'task':{'files':[%s]}}", files));
    press("\r");
}

static json_t *saved(const char *id, const char *member) {
    pass(0);
    context_save_drafts(&desk.app.context);
    return json_object_get(json_object_get(json_object_get(desk.drafts, id), "draft"), member);
}

static void save_elsewhere(const char *id, const char *draft) {
    json_object_set(desk.drafts, id, parsed("{'version':1000,'draft':{%s}}", draft));
}

static const char *cursor_row(void) {
    const char *row = strstr(frame(), "\n>");
    ck_assert_msg(row, "no cursor in\n%s", frame());
    return FORMATTED("%.*s", (int)strcspn(row + 1, "\n"), row + 1);
}

#define ASSERT_AT(text)                                                                            \
    ck_assert_msg(strstr(cursor_row(), text), "not at '%s' in\n%s", text, frame())

static const struct {
    const char *keys, *comment;
} selections[] = {
    {"}", "'startLine':8,'endLine':8,'side':'old','quote':'eight\\n'"},
    {"}kvjj", "'startLine':7,'endLine':9,'side':'old','quote':'seven\\neight\\nnine\\n'"},
    {"}vjjj", "'startLine':8,'endLine':9,'quote':'EIGHT\\nNINE\\n'"},
    {"}vjjjj", "'startLine':8,'endLine':10,'quote':'EIGHT\\nNINE\\nten\\n'"},
    {"Gvk", "'startLine':9,'endLine':10,'quote':'NINE\\nten\\n'"},
};

START_TEST(a_comment_is_saved_with_its_side_and_its_quote) {
    open_with(CART);
    press(FORMATTED("3%scwhy\r", selections[_i].keys));
    ASSERT_SHOWS("Your comment");
    ASSERT_JSON(saved("a", "comments"),
                FORMATTED("[{'path':'cart.c','text':'why',%s}]", selections[_i].comment));
}

START_TEST(a_comment_needs_lines_of_one_file) {
    open_with(CART "," BIG);
    press("3]c");
    ASSERT_SHOWS("Move to a line");
    press("}v]c");
    ASSERT_SHOWS("lines of one file");
    ASSERT_SHOWS("big.bin · new, too large to show");
    ck_assert_ptr_null(saved("a", "comments"));
}

START_TEST(a_tab_that_replaces_spaces_shows) {
    open_with("{'path':'Makefile','status':'modified','patch':"
              "'@@ -1 +1 @@\\n-    cc\\n+\\tcc\\n'}");
    press("3");
    ASSERT_SHOWS("1 -     cc\n    1 + ␉cc");
}

START_TEST(comments_alone_are_a_reply_once_the_whole_of_it_has_been_seen) {
    open_with(CART);
    press("3Gc");
    type("a\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\nz\r", 10);
    desk.failing = "dryRun";
    press("r\r");
    ASSERT_SHOWS("Nothing was sent");
    press("\r");
    desk.failing = NULL;
    press("r\r\033");
    ASSERT_SHOWS("3 Diff");
    press("r\r");
    ASSERT_SHOWS("Said: a");
    press("\r");
    ASSERT_SHOWS("had not seen");
    ASSERT_CALLS("item.answer", 0);
    press("\r");
    const json_t *answer = json_object_get(json_array_get(calls_of("item.answer"), 0), "answer");
    ASSERT_JSON(json_object_get(answer, "reply"), "''");
    ck_assert_uint_eq(json_array_size(json_object_get(answer, "comments")), 1);
}

START_TEST(several_at_once_send_no_draft) {
    open_with(CART);
    arrive(KIND_TURN, "b", "");
    press("3Gcwhy\rq*rgo\r\r");
    ASSERT_CALLS("item.answer", 2);
    ASSERT_ANSWER("{'reply':'go'}");
}

START_TEST(a_diff_that_arrives_loses_no_typing) {
    arrive(KIND_TURN, "a", "'work':{'pending':true}");
    press("\r");
    ASSERT_SHOWS("has not arrived");
    press("rhal");
    attach("a", parsed("{'task':{'files':[" CART "]}}"));
    press("f\r\0333Gcwh");
    attach("a", parsed("{'task':{'files':[" BIG "]}}"));
    press("y\r");
    ASSERT_JSON(saved("a", "feedback"), "'half'");
    ASSERT_SHOWS("on line 10 of cart.c\n  ┃ ▏ ten\n  ┃ why");
}

/* Its lines have changed, its file has gone, or there is no diff. */
START_TEST(a_comment_that_no_longer_fits_shows_its_quote_and_can_be_changed) {
    save_elsewhere("a", "'comments':[{" ON_NINE ",'quote':'was nine\\n','text':'why'}]");
    arrive(KIND_TURN, "a", "");
    if (_i < 2)
        attach("a", parsed("{'task':{'files':[%s]}}", _i ? BIG : CART));
    press("\r3");
    ASSERT_SHOWS("on line 9 of cart.c\n  ┃ ▏ was nine\n  ┃ why");
    for (int i = 0; i < 5 && !strstr(cursor_row(), "┃"); i++)
        press("j");
    press("c?\r");
    ASSERT_JSON(saved("a", "comments"), "[{" ON_NINE ",'quote':'was nine\\n','text':'why?'}]");
    for (int i = 0; i < 5 && !strstr(cursor_row(), "┃"); i++)
        press("j");
    press("x");
    ck_assert_ptr_null(saved("a", "comments"));
    press("u");
    ASSERT_SHOWS("why?");
}

START_TEST(a_file_that_is_read_folds_and_stays_read_through_other_changes) {
    save_elsewhere("a", "'read':{'other':true}");
    open_with(CART "," BIG);
    press("3}m");
    ASSERT_HIDES("EIGHT");
    ASSERT_AT("big.bin");
    press("rgo\r\033");
    ASSERT_JSON(saved("a", "read"), "{'other':true,'c1':true}");
    press("2jm\r");
    ASSERT_SHOWS("EIGHT");
    ASSERT_JSON(saved("a", "read"), "{'other':true}");
}

START_TEST(what_was_not_saved_moves_on_to_the_next_turn) {
    open_with(CART "," BIG);
    desk.failing = "draft.save";
    press("3}jjjcwhy\rGm");
    change_state("a", "superseded");
    arrive(KIND_TURN, "b", OF_SESSION);
    desk.failing = NULL;
    ASSERT_JSON(saved("b", "comments"), "[{" ON_NINE ",'quote':'NINE\\n','text':'why'}]");
    ASSERT_JSON(saved("b", "read"), "{'b1':true}");
}

START_TEST(resuming_keeps_the_comments_and_sends_none) {
    save_elsewhere("a", "'comments':[{" ON_NINE ",'quote':'NINE\\n','text':'why'}]");
    arrive(KIND_TURN, "a", "'goneAt':'2026-01-01T00:00:00.000Z'");
    press("rgo\r\r");
    ASSERT_JSON(calls_of("resume"), "[{'requestId':'a','prompt':'go'}]");
    ck_assert_uint_eq(json_array_size(saved("a", "comments")), 1);
}

/* 5,000 files, of which the first has 110 lines that wrap. */
static void open_large(void) {
    AUTO_BUFFER struct buffer patch = {0};
    buffer_add_string(&patch, "@@ -0,0 +1,110 @@\n");
    for (int line = 1; line <= 110; line++)
        buffer_add_format(&patch, "+start-%d. %070d end-%d.\n", line, 0, line);
    json_t *files = json_array();
    for (int i = 0; i < 5000; i++)
        json_array_append_new(
            files,
            json_pack("{so ss so}", "path", json_sprintf("file-%d.", i), "status", "added", "patch",
                      i ? json_sprintf("@@ -0,0 +1 @@\n+only-%d.\n", i) : json_string(patch.data)));
    arrive(KIND_TURN, "a", "");
    attach("a", keep_json(json_pack("{s{so}}", "task", "files", files)));
    press("\r3");
}

START_TEST(a_large_diff_is_laid_out_near_the_cursor_and_no_row_is_skipped) {
    open_large();
    press("}");
    for (int step = 0; step < 2 * 218; step++) {
        int row = step < 218 ? step : 2 * 218 - step;
        ASSERT_AT(FORMATTED("%s-%d.", row % 2 ? "end" : "start", row / 2 + 1));
        type(step < 218 ? "j" : "k", 1);
    }
    press("G");
    ASSERT_AT("only-4999.");
    ck_assert_uint_lt(desk.app.panel->layout.count, 500);
    press("[[");
    ASSERT_AT("file-4998.");
    press("/ONLY-2500.\r");
    ASSERT_AT("only-2500.");
    press("{");
    ASSERT_AT("only-2499.");
    press("13");
    ASSERT_AT("only-2499.");
    press("/end-109.\r");
    ASSERT_AT("start-109.");
    press("/nowhere\r");
    ASSERT_SHOWS("Not found");
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, desk_set_up, desk_tear_down);
    ADD_TABLE(tests, a_comment_is_saved_with_its_side_and_its_quote, selections);
    tcase_add_test(tests, a_comment_needs_lines_of_one_file);
    tcase_add_test(tests, a_tab_that_replaces_spaces_shows);
    tcase_add_test(tests, comments_alone_are_a_reply_once_the_whole_of_it_has_been_seen);
    tcase_add_test(tests, several_at_once_send_no_draft);
    tcase_add_test(tests, a_diff_that_arrives_loses_no_typing);
    tcase_add_loop_test(tests, a_comment_that_no_longer_fits_shows_its_quote_and_can_be_changed, 0,
                        3);
    tcase_add_test(tests, a_file_that_is_read_folds_and_stays_read_through_other_changes);
    tcase_add_test(tests, what_was_not_saved_moves_on_to_the_next_turn);
    tcase_add_test(tests, resuming_keeps_the_comments_and_sends_none);
    tcase_add_test(tests, a_large_diff_is_laid_out_near_the_cursor_and_no_row_is_skipped);
}
