#include "../support.h"
#include "daemon/rpc/line.h"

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
    struct planlatch_error error;
    AUTO_PARSED_LINE struct parsed_line read = line_parse(line, strlen(line), &error);
    ck_assert_int_eq(read.plan != NULL, lines[_i].is_quick);
    if (!read.plan)
        return;
    ck_assert(json_equal(read.message, keep_json(json_loads(line, 0, NULL))));
    ck_assert(
        json_equal(read.plan, keep_json(json_loadb(read.written_plan.data, read.written_plan.length,
                                                   JSON_DECODE_ANY, NULL))));
}
END_TEST

static const char *const ids[] = {"7",    "1.10", "-1E3", "123456789012345678901234567890",
                                  "null", "\"x\""};

START_TEST(an_id_is_kept_as_it_was_written) {
    for (size_t plan_length = 0; plan_length <= 600; plan_length += 600) {
        char *line =
            FORMATTED("\xEF\xBB\xBF{\"params\":{\"id\":2.5,\"planContent\":\"%s\"},\"id\": %s }",
                      repeated("x", plan_length), ids[_i]);
        struct planlatch_error error;
        AUTO_PARSED_LINE struct parsed_line read = line_parse(line, strlen(line), &error);
        ASSERT_OK(read.message, error);
        ck_assert_pstr_eq(read.id, ids[_i]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, the_short_cut_reads_a_line_as_jansson_does_or_leaves_it, lines);
    ADD_TABLE(tests, an_id_is_kept_as_it_was_written, ids);
}
