/* Joining two UIs' drafts. */
#include "daemon/inbox/merge.h"
#include "tests/unit/support.h"

static const struct {
    const char *earlier, *later, *merged, *displaced;
} merges[] = {
    {"{'feedback':'Do not delete it'}", "{'feedback':'delete it'}",
     "{'feedback':'Do not delete it\\n\\ndelete it'}", "[]"},
    {"{'feedback':'delete it'}", "{'feedback':'Do not delete it'}",
     "{'feedback':'delete it\\n\\nDo not delete it'}", "[]"},
    {"{'feedback':'one'}", "{'feedback':'one\\ntwo'}", "{'feedback':'one\\ntwo'}", "[]"},
    {"{'feedback':'one\\ntwo'}", "{'feedback':'two'}", "{'feedback':'one\\ntwo'}", "[]"},
    {"{'feedback':'one','editedPlan':'a'}", "{}", "{'feedback':'one','editedPlan':'a'}", "[]"},
    {"{'editedPlan':'a'}", "{'editedPlan':'a'}", "{'editedPlan':'a'}", "[]"},
    {"{'editedPlan':'a'}", "{'editedPlan':'b'}", "{'editedPlan':'b'}", "['a']"},
    {"{'comments':[{'startLine':1,'endLine':1,'text':'x'},{'startLine':2,'endLine':2,'text':'y'}]}",
     "{'comments':[{'startLine':2,'endLine':2,'text':'y'}]}",
     "{'comments':[{'startLine':2,'endLine':2,'text':'y'},{'startLine':1,'endLine':1,'text':'x'}]}",
     "[]"},
};

START_TEST(nothing_typed_is_lost_and_nothing_is_repeated) {
    struct planlatch_error error;
    json_t *draft = parsed("%s", merges[_i].later), *displaced = parsed("[]");
    ASSERT_OK(merge_drafts(draft, parsed("%s", merges[_i].earlier), displaced, &error), error);
    ASSERT_JSON(draft, merges[_i].merged);
    ASSERT_JSON(displaced, merges[_i].displaced);
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, nothing_typed_is_lost_and_nothing_is_repeated, merges);
}
