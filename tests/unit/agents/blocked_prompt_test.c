/* What is left of a reason that quotes its blocked prompt. */
#include "tests/unit/support.h"

#include "clients/agents/kit/items/blocked_prompt.h"

static const struct {
    const char *prompt, *reason, *left;
} reasons[] = {
    {"pw hunter2\n", "Refused: pw hunter2.", "Refused: [the prompt]."},
    {"no", "not known", "not known"},
    {"a \"b\"\nc", "{\"prompt\":\"a \\\"b\\\"\\nc\"}", "{\"prompt\":\"[the prompt]\"}"},
    {"deploy with the password x", "In deploy with the pass…", "In [the prompt]…"},
    {"deploy with the word é", "deploy with the word è", "[the prompt]è"},
    {"use KEY=sk-0123456789abcdef now", "Found sk-0123456789abcdef!", "Found [the prompt]!"},
    {"drop the production database", "No production database", "No production database"},
    {"", "Empty", "Empty"},
};

START_TEST(only_quotations_of_the_prompt_are_taken_out) {
    json_t *left = keep_json(blocked_prompt_removed(planlatch_text_of(reasons[_i].reason),
                                                    planlatch_text_of(reasons[_i].prompt)));
    ASSERT_TEXT(planlatch_text_of_json(left), reasons[_i].left);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, only_quotations_of_the_prompt_are_taken_out, reasons);
}
