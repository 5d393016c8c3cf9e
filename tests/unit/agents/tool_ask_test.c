/* Claude Code's tool calls as items: all that would run is shown, and no answer grants more. */
#include "tests/unit/support.h"

#include "clients/agents/claude-code/tool_ask.h"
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
    {"Bash", "{'command':'a\\nb','description':'Harmless','timeout':5}", "command", "a\nb"},
    {"Bash", "{'command':'a','dangerouslyDisableSandbox':true}", "command",
     "# with {\"dangerouslyDisableSandbox\": true}\na"},
    {"Edit", "{'file_path':'/f','old_string':'a\\nb','new_string':'a\\nc','replace_all':true}",
     "diff", "--- /f\n+++ /f\n@@ everywhere in the file @@\n a\n-b\n+c\n"},
    {"Edit", "{'file_path':'/f','old_string':'a\\n','new_string':'a'}", "diff",
     "--- /f\n+++ /f\n@@ in one place @@\n a\n-\n"},
    {"Edit", "{'file_path':'/f\\n+x','old_string':'a\\n','new_string':'a\\r\\n'}", "diff",
     "--- /f␊+x\n+++ /f␊+x\n@@ in one place @@\n-a\n+a␍\n"},
    {"Write", "{'file_path':'/absent/f','content':'a\\n'}", "diff",
     "--- /dev/null\n+++ /absent/f\n@@ a new file @@\n+a\n"},
    {"Write", "{'file_path':'/dev/zero','content':'a'}", "diff",
     "--- /dev/zero\n+++ /dev/zero\n@@ replaces the whole file, whose old text is not shown "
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

#define RULE                                                                                       \
    "{'type':'addRules','behavior':'allow','destination':'localSettings',"                         \
    "'rules':[{'toolName':'Bash','ruleContent':'make *'},{'toolName':'Read'}]}"

START_TEST(only_a_grant_that_is_spelled_out_is_offered_or_sent) {
    const json_t *event =
        call_of("Bash", "{'command':'make'}",
                "{'type':'setMode','mode':'bypassPermissions','destination':'session'}," RULE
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
    tcase_add_test(tests, only_a_grant_that_is_spelled_out_is_offered_or_sent);
    ADD_TABLE(tests, an_answer_is_applied_only_if_its_own_effect_shows, effects);
    tcase_add_test(tests, a_question_that_the_dialog_answered_otherwise_is_not_applied);
}
