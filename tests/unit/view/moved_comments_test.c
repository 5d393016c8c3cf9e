/* Carrying a draft from one revision to the next. */
#include "tests/unit/support.h"

#include "clients/view/form/moved_comments.h"

START_TEST(carried_comments_follow_their_lines_or_join_the_feedback) {
    const json_t *from = parsed(
        "{'feedback':'F','editedPlan':'E','comments':["
        "{'startLine':1,'endLine':1,'text':'gone'},{'startLine':2,'endLine':3,'text':'moved'}]}");
    json_t *into = parsed("{'feedback':'mine'}");
    draft_move_to_revision(from, LITERAL("a\nb\nc\n"), into, LITERAL("x\ny\nb\nc\n"));
    ASSERT_JSON(
        into,
        "{'feedback':'mine\\n\\nF\\n\\nOn these lines of an earlier revision:\\n> a\\n\\ngone',"
        "'comments':[{'startLine':3,'endLine':4,'text':'moved'}]}");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, carried_comments_follow_their_lines_or_join_the_feedback);
}
