#include "../support.h"
#include "daemon/rpc/plan_text.h"

/* ' stands for ", and % for a long run of letters. */
static const struct {
    const char *line;
    bool is_quick;
} lines[] = {
    {"{'params':{'a':[{}],'planContent':'%\\n\\t\\\\\\'\\/é😀','b':1}}", true},
    {"{'x':{'params':{'planContent':'other'}},'params':{'planContent':'%'}}", true},
    {"{'params':{'x':{'planContent':'%'}}}", false},
    {"{'params':['planContent','%']}", false},
    {"[{'params':{'planContent':'%'}}]", false},
    {"{'params':{'planContent':'%','plan\\u0043ontent':'other'}}", false},
    {"{'params':{'planContent':'%\\u0000'}}", false},
    {"{'params':{'planContent':'%\t'}}", false},
    {"{'params':{'planContent':'%\xC3'}}", false},
    {"{'params':{'planContent':'%'}} junk", false},
};

START_TEST(the_short_cut_reads_a_line_as_jansson_does_or_leaves_it) {
    const char *mark = strchr(lines[_i].line, '%');
    char *line = FORMATTED("%.*s%s%s", (int)(mark - lines[_i].line), lines[_i].line,
                           repeated("x", 600), mark + 1);
    for (char *quote = line; (quote = strchr(quote, '\''));)
        *quote = '"';
    AUTO_PLAN_TEXT struct plan_text plan = {0};
    json_t *message = keep_json(plan_text_parse_message(line, strlen(line), &plan));
    ck_assert_int_eq(message != NULL, lines[_i].is_quick);
    if (!message)
        return;
    ck_assert(json_equal(message, keep_json(json_loads(line, 0, NULL))));
    ck_assert(json_equal(
        plan.text, keep_json(json_loads(json_string_value(plan.literal), JSON_DECODE_ANY, NULL))));
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, the_short_cut_reads_a_line_as_jansson_does_or_leaves_it, lines);
}
