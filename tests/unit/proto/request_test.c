/* The params of plan.request, and their defaults. */
#include "tests/unit/support.h"

static struct planlatch_error error;

static json_t *with_defaults(const json_t *sent) {
    struct planlatch_request request;
    ASSERT_OK(planlatch_request_decode(&request, sent, &error), error);
    return keep_json(planlatch_request_encode(&request));
}

static const char *default_summary(const char *plan) {
    const json_t *request = with_defaults(keep_json(json_pack("{ss}", "planContent", plan)));
    ck_assert_str_eq(json_string_value(json_object_get(request, "planContent")), plan);
    return json_string_value(json_object_get(request, "summary"));
}

static const struct {
    const char *plan, *summary;
} summaries[] = {
    {"# Add a cache", "Add a cache"},
    {"Some words first.\n\n### Deep\n# Later", "Deep"},
    {"   ##\tPadded  ##  \n", "Padded"},
    {"# Port to C#", "Port to C#"},
    {"#\xC2\xA0Typed with Option held\n## Later", "Typed with Option held"},
    {"Intro\n\nUnderlined\n===\n# Later", "Underlined"},
    {"Intro\n\nDashed\n---\n", "Dashed"},
    {"Intro\n\n---\n# After a rule", "After a rule"},
    {"- item\n---\n# After a list", "After a list"},
    {"---\ntitle: x\n---\n# After front matter", "After front matter"},
    {"#\n# Not empty", "Not empty"},
    {"Intro\n#hashtag\n####### seven", "Intro"},
    {"Intro\n\n    # indented code", "Intro"},
    {"```sh\n# comment\n```\n# After a fence", "After a fence"},
    {"~~~\n# comment\n```\n# comment\n~~~\n# After tildes", "After tildes"},
    {"````\n```\n# comment\n````\n# After a long fence", "After a long fence"},
    {"Intro\n```\n# never closed", "Intro"},
    {"```make``` is inline code\n\n# After inline code", "After inline code"},
    {"\n \t\n  First words  \nSecond", "First words"},
    {"\uFEFF# After a BOM", "After a BOM"},
    {"\uFEFF\r\nPlain after a BOM", "Plain after a BOM"},
    {"# Windows\r\nBody\r\n", "Windows"},
    {"\r\nPlain\r\nBody\r\n", "Plain"},
    {"```\r\n# comment\r\n```\r\n# After CRLF fences\r\n", "After CRLF fences"},
};

START_TEST(summary_defaults_to_first_heading_or_line) {
    ck_assert_str_eq(default_summary(summaries[_i].plan), summaries[_i].summary);
}
END_TEST

static const char *const characters[] = {"a", "é", "語", "🙂"};

START_TEST(summary_is_cut_to_200_characters) {
    const char *limit = repeated(characters[_i], 200), *past = repeated(characters[_i], 201);
    ck_assert_str_eq(default_summary(limit), limit);
    ck_assert_str_eq(default_summary(past), limit);
    ck_assert_str_eq(default_summary(FORMATTED("# %s", past)), limit);
}
END_TEST

START_TEST(bare_request_gets_every_default) {
    const char *defaults = "{'planContent':'# T','summary':'T','canDefer':false,'canEdit':false,"
                           "'actions':['exit_only','interactive','autopilot','autopilot_fleet']}";
    ASSERT_JSON(with_defaults(parsed("{'planContent':'# T'}")), defaults);
    ASSERT_JSON(with_defaults(parsed("{'planContent':'# T','toolCallId':{'new':1}}")), defaults);
    ASSERT_JSON(with_defaults(parsed("{'planContent':'# T','summary':null,'requestId':null,"
                                     "'agent':null,'terminal':null,'actions':null,'canEdit':null,"
                                     "'actionNotes':null,'planConfig':null,'timeoutMs':null}")),
                defaults);
}
END_TEST

START_TEST(full_request_round_trips) {
    const char *sent =
        "{'requestId':'r 1','planContent':'# T\\u0000\\r\\nrest','summary':'S\\u0000s','agent':'a',"
        "'sessionId':'s','cwd':'/c','host':'h','model':'m',"
        "'terminal':{'tmuxSocket':'/t','tmuxPane':'%1'},'actions':['autopilot','exit_only'],"
        "'actionNotes':{'autopilot':'Goes on.','exit_only':'Stops.'},"
        "'recommendedAction':'autopilot',"
        "'planConfig':{'model':'big','reasoningEffort':'high','contextTier':'long'},"
        "'sessionConfig':{'model':'small'},'canDefer':true,'canEdit':true,'timeoutMs':5000}";
    ASSERT_JSON(with_defaults(parsed("%s", sent)), sent);
}
END_TEST

static const struct {
    const char *sent, *members;
} readings[] = {
    {"{'summary':'Only this'}", "{'summary':'Only this','planContent':null}"},
    {"{'summary':'Only this','planContent':''}", "{'summary':'Only this'}"},
    {"{'summary':'','planContent':'# T'}", "{'summary':'T'}"},
    {"{'planContent':'# a\\u0000b\\nc'}", "{'summary':'a\\u0000b'}"},
    {"{'summary':'s','actions':['teleport','autopilot','interactive']}",
     "{'actions':['autopilot','interactive']}"},
    {"{'summary':'s','actions':['autopilot','autopilot','autopilot','autopilot','autopilot',"
     "'autopilot']}",
     "{'actions':['autopilot']}"},
    {"{'summary':'s','actions':['exit_only'],'recommendedAction':'autopilot'}",
     "{'recommendedAction':null}"},
    {"{'summary':'s','recommendedAction':'teleport','actionNotes':{'teleport':'Far.'}}",
     "{'recommendedAction':null,'actionNotes':null}"},
    {"{'summary':'s','timeoutMs':5e3}", "{'timeoutMs':5000}"},
};

START_TEST(request_is_read_as_meant) {
    ASSERT_MEMBERS(with_defaults(parsed("%s", readings[_i].sent)), readings[_i].members);
}
END_TEST

static const struct {
    const char *plan_config, *session_config, *stated;
    bool can_defer;
} deferrals[] = {
    {"null", "null", "null", false},
    {"{'model':'a'}", "null", "null", false},
    {"null", "{'model':'a'}", "null", false},
    {"{}", "{}", "null", false},
    {"{'model':'a','contextTier':'t'}", "{'model':'a','contextTier':'t'}", "null", false},
    {"{'model':'a','contextTier':null}", "{'model':'a','other':'x'}", "null", false},
    {"{'model':'a'}", "{'model':'b'}", "null", true},
    {"{'reasoningEffort':'high'}", "{'reasoningEffort':'low'}", "null", true},
    {"{'contextTier':'long'}", "{'contextTier':'short'}", "null", true},
    {"{'model':'a','reasoningEffort':'high'}", "{'model':'a'}", "null", true},
    {"{}", "{'model':''}", "null", true},
    {"{'model':'a'}", "{'model':'b'}", "false", false},
    {"null", "null", "true", true},
};

START_TEST(can_defer_defaults_to_whether_the_configurations_differ) {
    const json_t *sent =
        parsed("{'summary':'s','planConfig':%s,'sessionConfig':%s,'canDefer':%s}",
               deferrals[_i].plan_config, deferrals[_i].session_config, deferrals[_i].stated);
    ASSERT_MEMBERS(with_defaults(sent),
                   deferrals[_i].can_defer ? "{'canDefer':true}" : "{'canDefer':false}");
}
END_TEST

static const struct {
    const char *sent, *named;
} refusals[] = {
    {"[]", "params"},
    {"{}", "planContent"},
    {"{'planContent':'','summary':''}", "planContent"},
    {"{'planContent':7,'summary':'s'}", "planContent"},
    {"{'summary':'s','requestId':''}", "requestId"},
    {"{'summary':'s','requestId':1}", "requestId"},
    {"{'summary':'s','requestId':'a\\u001f'}", "requestId"},
    {"{'summary':'s','requestId':'a\\u007f'}", "requestId"},
    {"{'summary':'s','requestId':'a\\u0000'}", "requestId"},
    {"{'summary':'s','requestId':'é'}", "requestId"},
    {"{'summary':'s','actions':[]}", "actions"},
    {"{'summary':'s','actions':['teleport']}", "actions"},
    {"{'summary':'s','actions':'autopilot'}", "actions"},
    {"{'summary':'s','terminal':{'tmuxPane':1}}", "tmuxPane"},
    {"{'summary':'s','planConfig':'big'}", "planConfig"},
    {"{'summary':'s','sessionConfig':{'model':1}}", "sessionConfig.model"},
    {"{'summary':'s','canEdit':'yes'}", "canEdit"},
    {"{'summary':'s','timeoutMs':-1}", "timeoutMs"},
    {"{'summary':'s','timeoutMs':1.5}", "timeoutMs"},
    {"{'summary':'s','timeoutMs':1e300}", "timeoutMs"},
    {"{'summary':'s','timeoutMs':'5000'}", "timeoutMs"},
};

START_TEST(bad_request_names_the_field) {
    struct planlatch_request request;
    ck_assert(!planlatch_request_decode(&request, parsed("%s", refusals[_i].sent), &error));
    ASSERT_ERROR(error, -32602, refusals[_i].named);
}
END_TEST

START_TEST(id_may_have_128_characters_and_no_more) {
    struct planlatch_request request;
    const char *longest = repeated(" ~", 64);
    ck_assert(planlatch_request_decode(
        &request, parsed("{'summary':'s','requestId':'%s'}", longest), &error));
    ASSERT_TEXT(request.request_id, longest);
    ck_assert(!planlatch_request_decode(
        &request, parsed("{'summary':'s','requestId':'%sx'}", longest), &error));
    ASSERT_ERROR(error, -32602, "requestId");
}
END_TEST

START_TEST(generated_ids_are_long_valid_and_distinct) {
    char first[PLANLATCH_ID_SIZE], second[PLANLATCH_ID_SIZE];
    ck_assert(planlatch_id_generate(first, &error) && planlatch_id_generate(second, &error));
    ck_assert_uint_ge(strlen(first), 32);
    ck_assert_str_ne(first, second);
    ASSERT_MEMBERS(with_defaults(parsed("{'summary':'s','requestId':'%s'}", first)),
                   FORMATTED("{'requestId':'%s'}", first));
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, summary_defaults_to_first_heading_or_line, summaries);
    ADD_TABLE(tests, summary_is_cut_to_200_characters, characters);
    tcase_add_test(tests, bare_request_gets_every_default);
    tcase_add_test(tests, full_request_round_trips);
    ADD_TABLE(tests, request_is_read_as_meant, readings);
    ADD_TABLE(tests, can_defer_defaults_to_whether_the_configurations_differ, deferrals);
    ADD_TABLE(tests, bad_request_names_the_field, refusals);
    tcase_add_test(tests, id_may_have_128_characters_and_no_more);
    tcase_add_test(tests, generated_ids_are_long_valid_and_distinct);
}
