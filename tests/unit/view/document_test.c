/* Markdown as the terminal shows it: each row as "line:text". */
#include "tests/unit/support.h"

#include "clients/view/document.h"
#include "clients/view/layout.h"

static const struct {
    const char *markdown, *rows;
} cases[] = {
    {"\xEF\xBB\xBF# Title\r\n\r\ntext\r\n", "1:Title\n0:\n3:text\n"},
    {"Title\n=====\nbelow", "1:Title\n3:below\n"},
    {"one two three four five\nsix seven eight", "1:one two three four five six\n2:seven eight\n"},
    {"a  \nb\rc", "1:a\n2:b␍c\n"},
    {"3. a\n4. b\n   - [x] c\n   - [ ] d [x]", "1:3. a\n2:4. b\n3:   [x] c\n4:   [ ] d [x]\n"},
    {"> a\n>\n> ~~b~~", "1:│ a\n0:\n3:│ ~~b~~\n"},
    {"```c\n\tx\n```\nafter", "1:▏ c\n2:▏     x\n4:after\n"},
    {"text\n| a | b |\n|---|--:|\n| 漢 | 100 |", "1:text\n2:a  │   b\n3:───┼────\n4:漢 │ 100\n"},
    {"Vec<T> <!-- c -->", "1:Vec<T> <!-- c -->\n"},
    {"[a](u \"t\") ![b](v) <xx:y>", "1:a (u \"t\") image: b (v) xx:y\n"},
    {"[unused]: target\n\ntext", "1:[unused]: target\n0:\n3:text\n"},
    {"| a |\n|---|\n| b | surplus |", "1:| a |\n2:|---|\n3:| b | surplus |\n"},
    {"<!--\nhidden\n-->", "1:<!--\n2:hidden\n3:-->\n"},
    {"&#27;&#8238;", "1:&#27;&#8238;\n"},
};

START_TEST(shows_these_rows) {
    AUTO_LAYOUT struct layout layout = {.columns = 30};
    layout_add_document(&layout, keep_json(document_of(planlatch_text_of(cases[_i].markdown))));
    AUTO_BUFFER struct buffer rows = {0};
    for (const struct row *row = layout.rows; row < layout.rows + layout.count; row++)
        buffer_add_format(&rows, "%d:%s\n", row->line, buffer_text(&row->styled.text).data);
    ASSERT_TEXT(buffer_text(&rows), cases[_i].rows);
}
END_TEST

START_TEST(a_plan_past_the_size_limit_is_its_source) {
    const json_t *document =
        keep_json(document_of(planlatch_text_of(repeated("*a* ", DOCUMENT_BYTES_MAX / 4 + 1))));
    ck_assert(json_is_true(json_object_get(document, "asSource")));
    ASSERT_MEMBERS(json_array_get(json_object_get(document, "blocks"), 0),
                   "{'kind':'source','end':1}");
}
END_TEST

START_TEST(a_table_that_grows_quadratically_is_its_source) {
    const char *bomb = FORMATTED("%s\n%s\n%s", repeated("|a", 10000), repeated("|-", 10000),
                                 repeated("x\n", 10000));
    ck_assert(
        json_is_true(json_object_get(keep_json(document_of(planlatch_text_of(bomb))), "asSource")));
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, shows_these_rows, cases);
    tcase_add_test(tests, a_plan_past_the_size_limit_is_its_source);
    tcase_add_test(tests, a_table_that_grows_quadratically_is_its_source);
}
