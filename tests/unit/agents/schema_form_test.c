/* An MCP server's form as a question: the server gets only values that its schema allows. */
#include "tests/unit/support.h"

#include "clients/agents/kit/items/schema_form.h"
#include "proto/fields.h"

static const json_t *schema_of(const char *property, bool is_required) {
    return parsed("{'properties':{'f':%s},'required':[%s]}", property, is_required ? "'f'" : "");
}

static const json_t *parts_of(const json_t *schema) {
    json_t *params = schema_form_params(planlatch_text_of("ops"), planlatch_text_of("Go?"), schema);
    return params ? json_object_get(json_object_get(keep_json(params), "ask"), "questions") : NULL;
}

#define SEVERAL "{'type':'array','maxItems':2,'items':{'enum':['a','b','c']}}"
#define TWINS "{'oneOf':[{'const':'a','title':'T'},{'const':'b','title':'T'}]}"

static const struct {
    const char *property;
    bool is_required;
    const char *part; /* NULL if the inbox cannot fill it in */
} parts[] = {
    {"{'type':'string','title':'Name','description':'Short.'}", true,
     "{'text':'The MCP server ops asks: Go?\\n\\nShort.','header':'Name','freeText':true}"},
    {"{'type':'integer','minimum':1}", true,
     "{'text':'The MCP server ops asks: Go?\\n\\nGive a number. At least 1.','header':'f'}"},
    {"{'type':'boolean'}", false,
     "{'options':[{'label':'Yes'},{'label':'No'},{'label':'Leave empty'}],'freeText':false}"},
    {"{'enum':['a',2],'enumNames':['A']}", true, "{'options':[{'label':'A'},{'label':'2'}]}"},
    {TWINS, true, "{'options':[{'label':'T'},{'label':'T (\\'b\\')'}]}"},
    {SEVERAL, true, "{'multiple':true,'freeText':false}"},
    {"{'type':'object'}", false, NULL},
    {"{'type':'array','items':{'type':'string'}}", true, NULL},
    {"7", true, NULL},
};

START_TEST(each_property_is_a_part) {
    const json_t *all = parts_of(schema_of(parts[_i].property, parts[_i].is_required));
    ck_assert_uint_eq(json_array_size(all), parts[_i].part != NULL);
    if (parts[_i].part)
        ASSERT_MEMBERS(json_array_get(all, 0), parts[_i].part);
}
END_TEST

static const struct {
    const char *property, *answer;
    const char *content; /* NULL if it is refused */
} values[] = {
    {"{'type':'string'}", "{'text':' 12 '}", "{'f':' 12 '}"},
    {"{'type':'string','maxLength':2}", "{'text':'設計'}", "{'f':'設計'}"},
    {"{'type':'string','maxLength':2}", "{'text':'abc'}", NULL},
    {"{'type':'string'}", "{'selected':['Leave empty']}", "{}"},
    {"{'type':'number'}", "{'text':' 1.5\\n'}", "{'f':1.5}"},
    {"{'type':'number'}", "{'text':'true'}", NULL},
    {"{'type':'integer'}", "{'text':'1.5'}", NULL},
    {"{'type':'integer','maximum':9}", "{'text':'10'}", NULL},
    {"{'type':'boolean'}", "{'selected':['No']}", "{'f':false}"},
    {TWINS, "{'selected':['T']}", "{'f':'a'}"},
    {TWINS, "{'selected':['T (\\'b\\')']}", "{'f':'b'}"},
    {SEVERAL, "{'selected':['a','Leave empty']}", "{'f':['a']}"},
    {SEVERAL, "{'selected':['a','b','c']}", NULL},
};

START_TEST(an_answer_becomes_a_value_that_the_schema_allows) {
    struct planlatch_error error;
    json_auto_t *result = schema_form_result(schema_of(values[_i].property, false),
                                             parsed("{'answers':[%s]}", values[_i].answer), &error);
    if (values[_i].content)
        ASSERT_JSON(result, FORMATTED("{'action':'accept','content':%s}", values[_i].content));
    else
        ck_assert(!result && strstr(error.message, "field \"f\" takes a"));
}
END_TEST

START_TEST(a_form_with_no_properties_is_accepted_or_declined) {
    const json_t *schema = parsed("{'type':'object'}");
    ASSERT_MEMBERS(json_array_get(parts_of(schema), 0), "{'options':[{'label':'Accept'}]}");
    ASSERT_JSON(keep_json(schema_form_result(
                    schema, parsed("{'answers':[{'selected':['Accept']}]}"), NULL)),
                "{'action':'accept','content':{}}");
    ASSERT_JSON(keep_json(schema_form_result(schema, parsed("{'declined':true}"), NULL)),
                "{'action':'decline'}");
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, each_property_is_a_part, parts);
    ADD_TABLE(tests, an_answer_becomes_a_value_that_the_schema_allows, values);
    tcase_add_test(tests, a_form_with_no_properties_is_accepted_or_declined);
}
