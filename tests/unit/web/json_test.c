#include "clients/web/json/records.h"
#include "records.h"

static const char *member_of_row(const char *members, const char *name) {
    json_t *row = keep_json(row_json(record_with(members)));
    return json_string_value(json_object_get(row, name));
}

static const struct {
    const char *members, *address;
} addresses[] = {
    {"'requestId':'a/b','host':'h'", "#/plan/a%2Fb"},
    {"'sessionId':'s'", "#/session/control//s"},
    {"'sessionId':'s','agent':'a','via':'agent'", "#/session/agent/a/s"},
    {"'sessionId':'s','agent':'a','host':'h'", "#/session/control/a/s/h"},
    {"'sessionId':'s/h','agent':'a'", "#/session/control/a/s%2Fh"},
    {"'sessionId':'s','agent':'a','subagentId':'h'", "#/session/control/a/s//h"},
};

START_TEST(each_session_has_an_address_of_its_own) {
    ck_assert_str_eq(member_of_row(addresses[_i].members, "address"), addresses[_i].address);
}

START_TEST(a_row_is_small_whatever_the_agent_sent) {
    const char *text = repeated("語", 100000);
    json_t *row = keep_json(row_json(record_with(
        FORMATTED("'summary':'%s','sessionId':'s','host':'%s','cwd':'%s'", text, text, text))));
    ASSERT_MEMBERS(row, "{'address':'#/plan/p'}");
    ck_assert_uint_lt(json_dumpb(row, NULL, 0, JSON_COMPACT), 2000);
}

START_TEST(a_label_is_cut_between_characters) {
    const char *members = FORMATTED("'agent':'%s'", repeated("e\u0301\u0301\u0301\u0301", 150));
    const char *label = member_of_row(members, "agent");
    ck_assert_str_eq(label + strlen(label) - strlen("\u0301…"), "\u0301…");
}

START_TEST(what_the_record_lacks_is_empty_or_absent) {
    ASSERT_MEMBERS(keep_json(row_json(record_with(""))),
                   "{'project':'','agent':'','host':'','digest':null}");
    ck_assert_str_eq(member_of_row("'digest':'d1'", "digest"), "d1");
}

START_TEST(an_answer_shows_its_comments_apart_and_safe) {
    json_t *plan = keep_json(item_json(
        record_with("'state':'answered','response':{'approved':false,'feedback':'all of it'},"
                    "'generalFeedback':'No.',"
                    "'comments':[{'startLine':1,'endLine':1,'text':'a\\u202Eb'}]")));
    ASSERT_MEMBERS(json_object_get(plan, "answer"),
                   "{'feedback':'No.','edited':false,"
                   "'comments':[{'startLine':1,'endLine':1,'text':'a<U+202E>b'}]}");
}

START_TEST(the_words_of_a_questions_answer_are_named_as_in_a_draft) {
    json_t *item = keep_json(item_json(record_with(
        "'kind':'question','state':'answered','ask':{'questions':[{'text':'A'},{'text':'B'}]},"
        "'answer':{'answers':[{'selected':[]},{'text':'mine'}]}")));
    ASSERT_MEMBERS(json_object_get(item, "answer"), "{'raw':{'texts':{'1':'mine'}}}");
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, each_session_has_an_address_of_its_own, addresses);
    tcase_add_test(tests, a_row_is_small_whatever_the_agent_sent);
    tcase_add_test(tests, a_label_is_cut_between_characters);
    tcase_add_test(tests, what_the_record_lacks_is_empty_or_absent);
    tcase_add_test(tests, an_answer_shows_its_comments_apart_and_safe);
    tcase_add_test(tests, the_words_of_a_questions_answer_are_named_as_in_a_draft);
}
