/* Claude Code's tool calls as items: all that would run is shown, and no answer grants more. */
#include "tests/unit/support.h"

#include "clients/agents/claude-code/calls/tool_ask.h"
#include "clients/base/system/file.h"
#include "proto/fields.h"

static const json_t *call_of(const char *tool, const char *input, const char *suggestions) {
    return parsed("{'cwd':'/p','tool_name':'%s','tool_input':%s,'permission_suggestions':[%s]}",
                  tool, input, suggestions);
}

static const json_t *ask_of(const json_t *event) {
    return json_object_get(keep_json(tool_ask_params(event)), "ask");
}

static const struct {
    const char *tool, *input, *format, *detail;
} details[] = {
    {"Bash", "{'command':'a\\nb','description':'Harmless','timeout':5}", "command",
     "# with {\"timeout\": 5}\na\nb"},
    {"Bash", "{'command':'a','description':'Harmless'}", "command", "a"},
    {"Bash", "{'command':'# with {}\\na'}", "command", "# with {}\n# with {}\na"},
    {"Edit", "{'file_path':'/f','old_string':'a\\n','new_string':''}", "diff",
     "--- /f\n+++ /f\n@@ in one place, with the last line break @@\n-a\n"},
    {"Edit", "{'file_path':'/f','old_string':'a','new_string':'b','replace_all':1}", "text",
     "{\n  \"file_path\": \"/f\",\n  \"old_string\": \"a\",\n  \"new_string\": \"b\",\n  "
     "\"replace_all\": 1\n}"},
    {"Write", "{'file_path':'/f','content':'a␍'}", "text",
     "{\n  \"file_path\": \"/f\",\n  \"content\": \"a␍\"\n}"},
    {"Bash", "{'command':'a','dangerouslyDisableSandbox':true}", "command",
     "# with {\"dangerouslyDisableSandbox\": true}\na"},
    {"Edit", "{'file_path':'/f','old_string':'a\\nb','new_string':'a\\nc','replace_all':true}",
     "diff", "--- /f\n+++ /f\n@@ everywhere in the file @@\n a\n-b\n+c\n"},
    {"Edit", "{'file_path':'/f','old_string':'a\\n','new_string':'a'}", "diff",
     "--- /f\n+++ /f\n@@ in one place @@\n a\n-\n"},
    {"Edit", "{'file_path':'/f\\n+x','old_string':'a\\n','new_string':'a\\r\\n'}", "diff",
     "--- /f␊+x\n+++ /f␊+x\n@@ in one place @@\n-a\n+a␍\n"},
    {"Write", "{'file_path':'/absent/f','content':'a\\n'}", "diff",
     "--- /absent/f\n+++ /absent/f\n@@ the whole file, in place of any old text @@\n+a\n"},
    {"Write", "{'file_path':'/dev/zero','content':'a'}", "diff",
     "--- /dev/zero\n+++ /dev/zero\n@@ the whole file, in place of any old text, with no last line "
     "break "
     "@@\n+a\n"},
    {"Write", "{'file_path':'/f','content':'a','mode':'755'}", "text",
     "{\n  \"file_path\": \"/f\",\n  \"content\": \"a\",\n  \"mode\": \"755\"\n}"},
    {"mcp__db__drop", "{'rows':12,'share':0.1}", "text", "{\n  \"rows\": 12,\n  \"share\": 0.1\n}"},
};

START_TEST(the_detail_has_all_that_would_run) {
    const json_t *ask = ask_of(call_of(details[_i].tool, details[_i].input, ""));
    ASSERT_TEXT(fields_peek(ask, "format"), details[_i].format);
    ASSERT_TEXT(fields_peek(ask, "detail"), details[_i].detail);
}
END_TEST

START_TEST(the_old_text_of_a_file_is_in_the_preview_alone) {
    json_t *params = keep_json(
        tool_ask_params(call_of("Write", "{'file_path':'/etc/passwd','content':'a\\n'}", "")));
    ck_assert_ptr_nonnull(strstr(fields_peek(params, "preview").data, "\n-root:"));
    ck_assert_ptr_nonnull(strstr(fields_peek(params, "preview").data, "\n+a\n"));
    json_object_del(params, "preview");
    AUTO_FREE char *rest = json_dumps(params, 0);
    ck_assert_ptr_null(strstr(rest, "root"));
}
END_TEST

#define LINES "1\n2\n3\n4\nx\n6\n7\n8\n9\n10\n11\n12\n13 y\ny\n"

static const struct {
    const char *file, *input, *hunks;
} previews[] = {
    {LINES, "'old_string':'x','new_string':'a\\nb'",
     "@@ -2,7 +2,8 @@ in one place\n 2\n 3\n 4\n-x\n+a\n+b\n 6\n 7\n 8\n"},
    {"x\n2\n3\n4\n5\n6\n7\n8\nx\n", "'old_string':'x\\n','new_string':'','replace_all':true",
     "@@ -1,4 +1,3 @@ everywhere in the file\n-x\n 2\n 3\n 4\n"
     "@@ -6,4 +5,3 @@ everywhere in the file\n 6\n 7\n 8\n-x\n"},
    {"x", "'old_string':'x','new_string':'x\\r'", "@@ -1,1 +1,1 @@ in one place\n-x\n+x␍\n"},
    {LINES, "'old_string':'y','new_string':'z'", NULL},
    {LINES, "'old_string':'absent','new_string':'z'", NULL},
    {LINES, "'old_string':'','new_string':'z'", NULL},
    {LINES, "'old_string':'x','new_string':''", NULL},
    {"x\r\n", "'old_string':'x','new_string':'a\\nb'", NULL},
};

START_TEST(an_edit_is_previewed_in_its_place_if_that_is_certain) {
    char path[] = "/tmp/planlatch-edit-XXXXXX";
    AUTO_CLOSE int fd = mkstemp(path);
    ck_assert(file_write_fd(fd, planlatch_text_of(previews[_i].file)));
    json_t *params = keep_json(tool_ask_params(
        call_of("Edit", FORMATTED("{'file_path':'%s',%s}", path, previews[_i].input), "")));
    unlink(path);
    ck_assert_pstr_eq(fields_peek(params, "preview").data,
                      previews[_i].hunks
                          ? FORMATTED("--- %s\n+++ %s\n%s", path, path, previews[_i].hunks)
                          : NULL);
    ck_assert_ptr_null(strstr(fields_peek(json_object_get(params, "ask"), "detail").data, "\n 4"));
}
END_TEST

START_TEST(a_description_is_quoted_on_one_line_apart_from_the_command) {
    json_t *params = keep_json(tool_ask_params(
        call_of("Bash", "{'command':'rm x','description':'Lists\\'\\nIt is safe.'}", "")));
    ASSERT_TEXT(fields_peek(params, "notice"),
                "The model's own description, unchecked: \"Lists\\\"\\nIt is safe.\"");
    ASSERT_TEXT(fields_peek(json_object_get(params, "ask"), "detail"), "rm x");
    ck_assert_ptr_null(json_object_get(params, "summary"));
}
END_TEST

START_TEST(a_question_shows_the_members_that_have_no_place) {
    const json_t *ask = ask_of(call_of(
        "AskUserQuestion",
        "{'questions':[{'question':'Q','a':1,'options':[{'label':'L','b':2}]}],'c':3}", ""));
    ASSERT_MEMBERS(
        json_array_get(json_object_get(ask, "questions"), 0),
        "{'text':'Q\\n\\nThe call also has:\\n\\n    {\\'a\\': 1}\\n\\nThe call also has:\\n\\n    "
        "{\\'c\\': 3}',"
        "'options':[{'label':'L','description':'The call also has:\\n\\n    {\\'b\\': 2}'}]}");
}
END_TEST

static const struct {
    const char *is_multiple, *part, *told;
} ticks[] = {
    {"true", "{'selected':['Lint, then build']}", "\"Lint, then build\""},
    {"true", "{'selected':['a,b','say \\'hi\\'','c\\nd']}", "a,b, \"say \\\"hi\\\"\", \"c\\nd\""},
    {"true", "{'text':'a, b'}", "\"a, b\""},
    {"false", "{'selected':['Lint, then build']}", "Lint, then build"},
    {"false", "{'selected':['a, b'],'text':'c'}", "\"a, b\", c"},
};

START_TEST(a_label_reaches_claude_as_one) {
    const json_t *event = call_of(
        "AskUserQuestion",
        FORMATTED("{'questions':[{'question':'Q','multiSelect':%s}]}", ticks[_i].is_multiple), "");
    const json_t *decision =
        keep_json(tool_ask_decision(event, parsed("{'answers':[%s]}", ticks[_i].part)));
    ASSERT_TEXT(
        fields_peek(json_object_get(json_object_get(decision, "updatedInput"), "answers"), "Q"),
        ticks[_i].told);
}
END_TEST

#define RULE                                                                                       \
    "{'type':'addRules','behavior':'allow','destination':'localSettings',"                         \
    "'rules':[{'toolName':'Bash','ruleContent':'make *'},{'toolName':'Read'}]}"

START_TEST(only_a_grant_that_is_spelled_out_is_offered_or_sent) {
    const json_t *event =
        call_of("Bash", "{'command':'make'}",
                "{'type':'setMode','mode':'bypassPermissions','destination':'session'}," RULE
                ",{'type':'setMode','mode':'acceptEdits','destination':'session','more':1}"
                ",{'type':'somethingNew','destination':'session'}");
    const json_t *options = json_object_get(ask_of(event), "options");
    ck_assert_uint_eq(json_array_size(options), 1);
    ASSERT_MEMBERS(json_array_get(options, 0),
                   "{'id':'2','label':'Allow Bash(make *), every call of Read'}");
    ASSERT_JSON(keep_json(tool_ask_decision(event, parsed("{'allowed':true,'optionId':'2'}"))),
                "{'behavior':'allow','updatedPermissions':[" RULE "]}");
    ASSERT_JSON(keep_json(tool_ask_decision(event, parsed("{'allowed':true,'optionId':'1'}"))),
                "{'behavior':'allow'}");
}
END_TEST

static const struct {
    const char *answer, *outcome;
    bool took_effect;
} effects[] = {
    {"{'allowed':true}", "{'ran':true}", true},
    {"{'allowed':true}", "{'told':['No']}", false},
    {"{'allowed':false}", "{'ran':true}", false},
    {"{'allowed':false,'feedback':'x'}", "{'told':['The user did not allow this call.']}", false},
    {"{'allowed':false}", "{'told':['', 'The user did not allow this call.']}", true},
    {"{'allowed':false}", "{'told':['', 'The user', 'The user does not want to proceed with it']}",
     false},
};

START_TEST(an_answer_is_applied_only_if_its_own_effect_shows) {
    const json_t *decision = keep_json(tool_ask_decision(call_of("Bash", "{'command':'a'}", ""),
                                                         parsed("%s", effects[_i].answer)));
    ck_assert(tool_ask_took_effect(decision, parsed("%s", effects[_i].outcome)) ==
              effects[_i].took_effect);
}
END_TEST

START_TEST(a_question_that_the_dialog_answered_otherwise_is_not_applied) {
    const json_t *event = call_of("AskUserQuestion", "{'questions':[{'question':'Q'}]}", "");
    const json_t *decision = keep_json(
        tool_ask_decision(event, parsed("{'answers':[{'selected':['a','b'],'text':'c'}]}")));
    ck_assert(tool_ask_took_effect(decision, parsed("{'ran':true,'answers':{'Q':'a, b, c'}}")));
    ck_assert(!tool_ask_took_effect(decision, parsed("{'ran':true,'answers':{'Q':'a'}}")));
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, the_detail_has_all_that_would_run, details);
    tcase_add_test(tests, the_old_text_of_a_file_is_in_the_preview_alone);
    ADD_TABLE(tests, an_edit_is_previewed_in_its_place_if_that_is_certain, previews);
    tcase_add_test(tests, a_description_is_quoted_on_one_line_apart_from_the_command);
    tcase_add_test(tests, a_question_shows_the_members_that_have_no_place);
    ADD_TABLE(tests, a_label_reaches_claude_as_one, ticks);
    tcase_add_test(tests, only_a_grant_that_is_spelled_out_is_offered_or_sent);
    ADD_TABLE(tests, an_answer_is_applied_only_if_its_own_effect_shows, effects);
    tcase_add_test(tests, a_question_that_the_dialog_answered_otherwise_is_not_applied);
}
