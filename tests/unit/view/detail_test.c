/* What a permission prompt would run or write. */
#include "tests/unit/support.h"

#include "clients/view/detail.h"
#include "clients/view/terminal/layout.h"
#include "proto/fields.h"

static json_t *record_of(const char *format, const char *detail) {
    return keep_json(json_pack("{s{ss ss}}", "ask", "format", format, "detail", detail));
}

/* Each line as "mark:text". */
static const char *lines_of(const json_t *record) {
    struct buffer out = {0};
    size_t i;
    const json_t *lines = keep_json(detail_lines(record)), *line;
    json_array_foreach (lines, i, line)
        buffer_add_format(&out, "%s:%s\n", fields_peek(line, "mark").data,
                          fields_peek(line, "text").data);
    return keep_string(buffer_take(&out));
}

static const struct {
    const char *diff, *lines;
} diffs[] = {
    {"--- a\n+++ a\n@@ -1 +1 @@\n-x\n+y\n--- b\n+++ b\n@@ -0,0 +1 @@\n+z",
     "file:--- a\nfile:+++ a\n@:@@ -1 +1 @@\n-:-x\n+:+y\nfile:--- b\nfile:+++ b\n@:@@ -0,0 +1 "
     "@@\n+:+z\n"},
    {"@@ -1 +1 @@\n--- sql\n+++ i\n@@ -9 +8,0 @@\n--- more",
     "@:@@ -1 +1 @@\n-:--- sql\n+:+++ i\n@:@@ -9 +8,0 @@\n-:--- more\n"},
    {"--- a\n+++ a\n-x\n--- sql\n+y\n--- b\n+++ b\n+z",
     "file:--- a\nfile:+++ a\n-:-x\n-:--- sql\n+:+y\nfile:--- b\nfile:+++ b\n+:+z\n"},
    {"@@ -1,9 +1,9 @@\n-x\n--- b\n+++ b\n@@",
     "@:@@ -1,9 +1,9 @@\n-:-x\nfile:--- b\nfile:+++ b\n@:@@\n"},
    {"@@\n \n-\tcc\r\n+    cc \n  ", "@:@@\n: \n-:-⇥\tcc␍\n+:+    cc␣\n: ␣\n"},
};

START_TEST(diff_has_these_marks) {
    ck_assert_str_eq(lines_of(record_of("diff", diffs[_i].diff)), diffs[_i].lines);
}
END_TEST

START_TEST(preview_takes_the_place_of_the_detail) {
    json_t *record = record_of("text", "new");
    ck_assert_str_eq(lines_of(record), ":new\n");
    fields_put_new(record, "preview", json_string("-old\n+new"));
    ck_assert_str_eq(lines_of(record), "-:-old\n+:+new\n");
}
END_TEST

static const struct {
    const char *command, *rows;
} wraps[] = {
    {"rm -rf /tmp/builds/etc", "│ rm -rf /tmp/builds\n↪ /etc\n"},
    {"rm -rf /tmp/builds\n/etc", "│ rm -rf /tmp/builds\n│ /etc\n"},
    {"rm -rf /tmp/builds /etc", "│ rm -rf /tmp/builds\n↪ ␣/etc\n"},
    {"rm -rf /tmp/build /etc", "│ rm -rf /tmp/build␣\n↪ /etc\n"},
};

START_TEST(wrap_hides_no_space_and_is_no_line_break) {
    AUTO_LAYOUT struct layout layout = {.columns = 20};
    layout_add_detail(&layout, record_of("command", wraps[_i].command));
    struct buffer rows = {0};
    for (size_t i = 0; i < layout.count; i++)
        buffer_add_format(&rows, "%s\n", layout_row(&layout, i).styled.text.data);
    ck_assert_str_eq(keep_string(buffer_take(&rows)), wraps[_i].rows);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, diff_has_these_marks, diffs);
    tcase_add_test(tests, preview_takes_the_place_of_the_detail);
    ADD_TABLE(tests, wrap_hides_no_space_and_is_no_line_break, wraps);
}
