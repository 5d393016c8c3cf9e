#include "clients/view/work/file_view.h"
#include "clients/view/work/work_view.h"
#include "proto/items/raw_bytes.h"
#include "tests/unit/support.h"

#include "clients/base/text/buffer.h"

static json_t *file_with(const char *members, const char *patch) {
    json_t *file = keep_json(json_loads(members, 0, NULL));
    json_object_set_new(file, "patch", raw_bytes_encode(planlatch_text_of(patch)));
    return file;
}

static const struct {
    const char *patch, *lines;
} patches[] = {
    {"--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- a\n+++ b\n", "@0,0@@ -1 +1 @@|-1,0-- a|+0,1++ b|"},
    {"@@ -4,2 +4,2 @@\n a\r\n-b\r\n+c\r\n", "@0,0@@ -4,2 +4,2 @@| 4,4a|-5,0b|+0,5c|"},
    {"@@ -1 +1 @@\n-b\r\n+b\n", "@0,0@@ -1 +1 @@|-1,0b␍|+0,1b|"},
    {"@@ -1 +1 @@\n-b\n\\ No newline at end of file\n+\xEF\xBB\xBF\xE9\n",
     "@0,0@@ -1 +1 @@|-1,0b!|+0,1<U+FEFF><0xE9>|"},
    {"@@ -0,0 +1 @@\n+a\n+beyond the count\n", "@0,0@@ -0,0 +1 @@|+0,1a|?0,0+beyond the count|"},
    {"diff --git a/x b/x\nGIT binary patch\nliteral 0\nHcmV?d00001\n\n", ""},
};

START_TEST(patch_shows_as_these_lines) {
    AUTO_DIFF struct diff diff = file_view_lines(file_with("{}", patches[_i].patch));
    struct buffer shown = {0};
    for (const struct diff_line *line = diff.lines; line < diff.lines + diff.count; line++)
        buffer_add_format(&shown, "%c%d,%d%s%s|", line->mark, line->old_number, line->new_number,
                          keep_string(file_view_safe_line(line)), line->lacks_newline ? "!" : "");
    ck_assert_str_eq(keep_string(buffer_take(&shown)), patches[_i].lines);
}
END_TEST

static const struct {
    const char *members, *patch, *facts;
} files[] = {
    {"{\"oldMode\":\"100644\",\"newMode\":\"100644\"}", "", ""},
    {"{\"oldMode\":\"100644\",\"newMode\":\"100755\",\"oldPath\":\"a\\nb\"}", "",
     "renamed from a␊b, now executable"},
    {"{\"oldMode\":\"100644\",\"newMode\":\"120000\"}", "", "was a file and is now a link"},
    {"{\"oldMode\":\"160000\",\"status\":\"deleted\"}", "", "deleted, submodule"},
    {"{\"status\":\"added\",\"binary\":true,\"whyNoPatch\":\"too large\"}", "",
     "new, binary, too large"},
    {"{}", "@@ -1 +1 @@\n-a\r\n+b\r\n", "CRLF line ends"},
};

START_TEST(file_says_what_its_lines_do_not) {
    ck_assert_str_eq(keep_string(file_view_facts(file_with(files[_i].members, files[_i].patch))),
                     files[_i].facts);
}
END_TEST

#define TWO_HUNKS "@@ -2,3 +2,4 @@\n b\n-c\n+C\n+D\n e\n@@ -20,3 +21,2 @@\n t\n-u\n v\n"

static const struct {
    int start, end, line;
    bool changed;
} earlier[] = {
    {1, 1, 1, false},    {2, 2, 2, false},   {3, 3, 4, true},     {4, 4, 5, false},
    {10, 11, 12, false}, {21, 21, 21, true}, {30, 30, 30, false}, {1, 30, 30, true},
};

START_TEST(earlier_comment_stands_beside_what_became_of_its_lines) {
    json_t *work =
        keep_json(json_pack("{s{s[O]}}", "task", "files",
                            file_with("{\"path\":\"new.c\",\"oldPath\":\"old.c\"}", TWO_HUNKS)));
    json_t *comments = keep_json(json_pack("[{ss si si}]", "path", "old.c", "startLine",
                                           earlier[_i].start, "endLine", earlier[_i].end));
    const json_t *placed = json_array_get(keep_json(work_view_earlier_comments(work, comments)), 0);
    ck_assert_str_eq(json_string_value(json_object_get(placed, "path")), "new.c");
    ck_assert_int_eq(json_integer_value(json_object_get(placed, "line")), earlier[_i].line);
    ck_assert_ptr_eq(json_object_get(placed, "changed"), json_boolean(earlier[_i].changed));
}
END_TEST

START_TEST(row_has_the_size_and_what_the_plan_did_not_name) {
    json_t *record = keep_json(json_pack("{s[{si sb} {si si sb}]}", "files", "added", 3, "inPlan",
                                         true, "added", 1, "removed", 2, "inPlan", false));
    ck_assert_str_eq(keep_string(work_view_size(record)), "2 files +4 -2, 1 not in the plan");
    ck_assert_ptr_null(work_view_size(keep_json(json_object())));
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, patch_shows_as_these_lines, patches);
    ADD_TABLE(tests, file_says_what_its_lines_do_not, files);
    ADD_TABLE(tests, earlier_comment_stands_beside_what_became_of_its_lines, earlier);
    tcase_add_test(tests, row_has_the_size_and_what_the_plan_did_not_name);
}
