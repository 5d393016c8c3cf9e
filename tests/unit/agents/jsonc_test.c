#include "clients/agents/kit/settings/jsonc.h"
#include "clients/agents/kit/settings/jsonc_edit.h"
#include "tests/unit/support.h"

static const char *edited(const char *text, const json_t *wanted) {
    return keep_string(jsonc_edit(planlatch_text_of(text), wanted));
}

static json_t *value_in(const char *text) {
    json_t *json = jsonc_parse(planlatch_text_of(text), NULL);
    ck_assert_msg(json != NULL, "not valid: %s", text);
    return json;
}

/* Each text, before and after it has gained "new": [1]. */
static const struct {
    const char *before, *after;
} additions[] = {
    {"{\"a\":1e3}", "{\"a\":1e3, \"new\": [1]}"},
    {"{}\n", "{\n  \"new\": [\n    1\n  ]\n}\n"},
    {"{\n\t\"a\": [1, 2] // mine, }\n}",
     "{\n\t\"a\": [1, 2], // mine, }\n\t\"new\": [\n\t\t1\n\t]\n}"},
    {"{\r\n \"a\": \"//\",\r\n}", "{\r\n \"a\": \"//\",\r\n \"new\": [\r\n  1\r\n ],\r\n}"},
    {"\xEF\xBB\xBF{ /* a, */ \"a\": \"\\\"\" /* b, */ }",
     "\xEF\xBB\xBF{ /* a, */ \"a\": \"\\\"\", \"new\": [1] /* b, */ }"},
    {"{ // only\n}", "{ // only\n  \"new\": [\n    1\n  ]\n}"},
    {"{\r \"a\": 1 // mine\r}", "{\r \"a\": 1, // mine\r \"new\": [\r  1\r ]\r}"},
    {"{\n  \"a\": 1 // b\f \n}", "{\n  \"a\": 1, // b\f \n  \"new\": [\n    1\n  ]\n}"},
};

START_TEST(a_member_is_added_in_the_style_of_the_text_and_taken_out_again) {
    json_auto_t *before = value_in(additions[_i].before);
    json_auto_t *after = json_deep_copy(before);
    json_object_set_new(after, "new", json_pack("[i]", 1));
    ck_assert_str_eq(edited(additions[_i].before, after), additions[_i].after);
    ck_assert_str_eq(edited(additions[_i].after, before), additions[_i].before);
}
END_TEST

static const char *const refused[][2] = {
    {"[]", "not a JSON object"},        {"{,}", "line 1"},
    {"{\n/* open\n}", "line 2"},        {"{\"a\":1,,}", "line 1"},
    {"{\"a\":1,\"a\":2}", "duplicate"}, {"// a form feed is no white space\n\f", "line 2"},
};

START_TEST(what_is_not_an_object_is_refused_with_its_cause) {
    struct planlatch_error error;
    ck_assert_ptr_null(jsonc_parse(planlatch_text_of(refused[_i][0]), &error));
    ASSERT_ERROR(error, PLANLATCH_ERROR_PARSE, refused[_i][1]);
}
END_TEST

static unsigned seed;

static int below(int limit) {
    return rand_r(&seed) % limit;
}

static void add_gap(struct buffer *text) {
    static const char *const gaps[] = {"", "", " ", "\n  ", "\r\n", " // a, ]\n", "/* \" }, */"};
    buffer_add_string(text, gaps[below(COUNT_OF(gaps))]);
}

static void add_untidy_value(struct buffer *text, int depth, bool must_be_object) {
    static const char *const scalars[] = {"1", "1e3", "true", "null", "\"a,/*\"", "\"\\\\\""};
    int shape = must_be_object ? 0 : depth ? below(3) : 2;
    add_gap(text);
    buffer_add_string(text, shape == 0   ? "{"
                            : shape == 1 ? "["
                                         : scalars[below(COUNT_OF(scalars))]);
    for (int i = 0, key = 0, count = shape == 2 ? 0 : below(4); i < count; i++) {
        add_gap(text);
        if (shape == 0)
            buffer_add_format(text, "\"k%d\":", key += 1 + below(2));
        add_untidy_value(text, depth - 1, false);
        buffer_add_string(text, i + 1 < count || !below(4) ? "," : "");
    }
    add_gap(text);
    buffer_add_string(text, shape == 0 ? "}" : shape == 1 ? "]" : "");
}

START_TEST(any_untidy_text_can_be_made_to_hold_any_value) {
    seed = 1;
    for (int round = 0; round < 1500; round++) {
        AUTO_BUFFER struct buffer text = {0};
        AUTO_BUFFER struct buffer other = {0};
        add_untidy_value(&text, 3, true);
        add_untidy_value(&other, 3, true);
        json_auto_t *wanted = value_in(other.data);
        AUTO_FREE char *result = jsonc_edit(buffer_text(&text), wanted);
        json_auto_t *got = value_in(result);
        ck_assert_msg(json_equal(got, wanted), "%s\nbecame\n%s", text.data, result);
    }
}
END_TEST

START_TEST(adding_a_member_and_taking_it_out_keeps_every_comment) {
    seed = 2;
    for (int round = 0; round < 1500; round++) {
        AUTO_BUFFER struct buffer text = {0};
        add_untidy_value(&text, 2, true);
        json_auto_t *before = value_in(text.data);
        json_auto_t *after = json_deep_copy(before);
        json_object_set_new(after, "new", json_true());
        AUTO_FREE char *added = jsonc_edit(buffer_text(&text), after);
        AUTO_FREE char *removed = jsonc_edit(planlatch_text_of(added), before);
        AUTO_JSONC struct jsonc first = jsonc_scan(buffer_text(&text));
        AUTO_JSONC struct jsonc last = jsonc_scan(planlatch_text_of(removed));
        ck_assert(planlatch_text_equal(buffer_text(&first.comments), buffer_text(&last.comments)));
    }
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, a_member_is_added_in_the_style_of_the_text_and_taken_out_again, additions);
    ADD_TABLE(tests, what_is_not_an_object_is_refused_with_its_cause, refused);
    tcase_add_test(tests, any_untidy_text_can_be_made_to_hold_any_value);
    tcase_add_test(tests, adding_a_member_and_taking_it_out_keeps_every_comment);
}
