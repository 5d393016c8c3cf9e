#include "clients/base/system/program.h"
#include "tests/unit/support.h"

static const struct {
    const char *argv[4];
    bool succeeds;
} runs[] = {
    {{"true"}, true},
    {{"false"}, false},
    {{"sh", "-c", "kill -KILL $$"}, false},
    {{"no-such-program"}, false},
    {{"sh", "-c", "test /dev/stdin -ef /dev/null -a /dev/stdout -ef /dev/null"}, true},
};

START_TEST(only_an_exit_with_0_is_a_success) {
    ck_assert_int_eq(program_run(runs[_i].argv, true), runs[_i].succeeds);
}
END_TEST

START_TEST(a_path_is_beside_this_program) {
    ck_assert_str_eq(keep_string(program_path("base_program_test")),
                     keep_string(realpath("/proc/self/exe", NULL)));
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, only_an_exit_with_0_is_a_success, runs);
    tcase_add_test(tests, a_path_is_beside_this_program);
}
