/* Making one window's change to a draft that others write too. */
#include "daemon/inbox/drafts/merge.h"
#include "daemon/inbox/drafts/merge_text.h"
#include "tests/unit/support.h"

static const struct {
    const char *stored, *before, *after, *merged;
} texts[] = {
    /* Part of a line can say the opposite. */
    {"Do not delete it", "", "delete it", "Do not delete it\n\ndelete it"},
    {"delete it", "", "Do not delete it", "delete it\n\nDo not delete it"},
    {"one", "", "one\ntwo", "one\ntwo"},
    {"one\ntwo", "", "two", "one\ntwo"},
    {"one", "", "", "one"},
    {"one", "one", "other", "other"},
    {"one", "one", "", ""},
    /* Another window has added a line. */
    {"one\ntwo", "one", "one more", "one more\ntwo"},
    {"one\n\ntwo", "one", "", "two"},
    {"zero\none", "one", "one\ntwo", "zero\none\ntwo"},
    /* Another window has taken a line out, and it stays out. */
    {"two", "one\ntwo", "one\ntwo\nthree", "two\n\nthree"},
    {"", "one", "one\ntwo", "two"},
    {"", "one", "one", ""},
    /* Both have changed one line. */
    {"mine", "one", "yours", "mine\n\nyours"},
};

START_TEST(a_text_loses_nothing_typed_and_gets_nothing_back) {
    json_t *merged = keep_json(merge_text(planlatch_text_of(texts[_i].stored),
                                          planlatch_text_of(texts[_i].before),
                                          planlatch_text_of(texts[_i].after)));
    ck_assert_str_eq(json_string_value(merged), texts[_i].merged);
}

#define X "{'startLine':1,'endLine':1,'text':'x'}"
#define XX "{'startLine':1,'endLine':1,'text':'xx'}"
#define Y "{'startLine':2,'endLine':2,'text':'y'}"

static const struct {
    const char *stored, *before, *after, *merged, *displaced;
} drafts[] = {
    {"{'feedback':'one','editedPlan':'a'}", "{}", "{}", "{'feedback':'one','editedPlan':'a'}",
     "[]"},
    {"{'editedPlan':'a'}", "{}", "{'editedPlan':'a'}", "{'editedPlan':'a'}", "[]"},
    {"{'editedPlan':'a'}", "{}", "{'editedPlan':'b'}", "{'editedPlan':'b'}", "['a']"},
    {"{'editedPlan':'a'}", "{'editedPlan':'a'}", "{'editedPlan':'b'}", "{'editedPlan':'b'}", "[]"},
    {"{'editedPlan':'a'}", "{'editedPlan':'a'}", "{}", "{}", "[]"},
    {"{'editedPlan':'b'}", "{'editedPlan':'a'}", "{}", "{'editedPlan':'b'}", "[]"},
    {"{}", "{'editedPlan':'a'}", "{'editedPlan':'a','feedback':'f'}", "{'feedback':'f'}", "[]"},
    {"{'comments':[" X "," Y "]}", "{}", "{'comments':[" Y "]}", "{'comments':[" Y "," X "]}",
     "[]"},
    {"{'comments':[" X "," Y "]}", "{'comments':[" X "]}", "{'comments':[" XX "]}",
     "{'comments':[" XX "," Y "]}", "[]"},
    {"{}", "{'comments':[" X "]}", "{'comments':[" X "," Y "]}", "{'comments':[" Y "]}", "[]"},
    {"{'choice':'exit_only'}", "{}", "{'feedback':'f'}", "{'choice':'exit_only','feedback':'f'}",
     "[]"},
    {"{'choice':'exit_only'}", "{'choice':'exit_only'}", "{}", "{}", "[]"},
};

START_TEST(only_the_change_is_made_to_a_draft) {
    struct planlatch_error error;
    struct draft_change change = {parsed("%s", drafts[_i].before), parsed("%s", drafts[_i].after)};
    json_t *displaced = parsed("[]");
    json_t *merged =
        keep_json(merge_change(parsed("%s", drafts[_i].stored), change, displaced, &error));
    ASSERT_OK(merged, error);
    ASSERT_JSON(merged, drafts[_i].merged);
    ASSERT_JSON(displaced, drafts[_i].displaced);
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, a_text_loses_nothing_typed_and_gets_nothing_back, texts);
    ADD_TABLE(tests, only_the_change_is_made_to_a_draft, drafts);
}
