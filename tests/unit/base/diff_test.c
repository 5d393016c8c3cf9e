/* The line diff. */
#include "tests/unit/support.h"

#include "clients/base/text/diff.h"

#define RANDOM_LINES_MAX 12

static const struct {
    const char *old, *new, *marks;
} cases[] = {
    {"", "", ""},
    {"", "a\n", "+"},
    {"a\nb\nc\n", "a\nx\nc\n", " -+ "},
    {"a\r\nb\r\n", "a\nb", "  "},
    {"a\nb\n", "b\na\n", "- +"},
};

START_TEST(marks_each_line) {
    AUTO_DIFF struct diff diff =
        diff_of(planlatch_text_of(cases[_i].old), planlatch_text_of(cases[_i].new));
    char marks[8] = "";
    for (size_t i = 0; i < diff.count; i++)
        marks[i] = diff.lines[i].mark;
    ck_assert_str_eq(marks, cases[_i].marks);
}
END_TEST

static size_t random_lines(uint64_t *seed, char *text) {
    size_t count = random_below(seed, RANDOM_LINES_MAX + 1);
    for (size_t i = 0; i < count; i++) {
        text[2 * i] = (char)('a' + random_below(seed, 4));
        text[2 * i + 1] = '\n';
    }
    return count;
}

START_TEST(keeps_a_longest_common_subsequence) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char old[2 * RANDOM_LINES_MAX + 1] = "", new[2 * RANDOM_LINES_MAX + 1] = "";
        size_t rows = random_lines(&seed, old), columns = random_lines(&seed, new);
        size_t longest[RANDOM_LINES_MAX + 1][RANDOM_LINES_MAX + 1] = {{0}};
        for (size_t i = 0; i < rows; i++)
            for (size_t j = 0; j < columns; j++)
                longest[i + 1][j + 1] = old[2 * i] == new[2 * j]                ? longest[i][j] + 1
                                        : longest[i][j + 1] > longest[i + 1][j] ? longest[i][j + 1]
                                                                                : longest[i + 1][j];
        AUTO_DIFF struct diff diff = diff_of(planlatch_text_of(old), planlatch_text_of(new));
        ck_assert_uint_eq(diff.count - diff.added - diff.removed, longest[rows][columns]);
    }
}
END_TEST

START_TEST(too_many_moved_lines_show_as_replaced) {
    const char *a = repeated("a\n", 3000), *b = repeated("b\n", 3000);
    AUTO_DIFF struct diff diff = diff_of(planlatch_text_of(FORMATTED("top\n%s%s", a, b)),
                                         planlatch_text_of(FORMATTED("top\n%s%s", b, a)));
    ck_assert_uint_eq(diff.removed, 6000);
    ck_assert_uint_eq(diff.count, 12001);
    ck_assert(diff.is_rough);
}
END_TEST

START_TEST(only_the_lines_between_changes_count_towards_the_limit) {
    const char *many = repeated("a\n", DIFF_LINES_MAX / 2);
    struct planlatch_text old = planlatch_text_of(FORMATTED("%sb\n%s", many, many));
    AUTO_DIFF struct diff near = diff_of(old, planlatch_text_of(FORMATTED("%sc\n%s", many, many)));
    ck_assert(!near.is_rough && near.added == 1 && near.removed == 1);
    AUTO_DIFF struct diff apart = diff_of(old, planlatch_text_of(FORMATTED("c\n%sc\n", many)));
    ck_assert(apart.is_rough);
    ck_assert_uint_eq(apart.added, DIFF_LINES_MAX / 2 + 2);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, marks_each_line, cases);
    tcase_add_test(tests, keeps_a_longest_common_subsequence);
    tcase_add_test(tests, too_many_moved_lines_show_as_replaced);
    tcase_add_test(tests, only_the_lines_between_changes_count_towards_the_limit);
}
