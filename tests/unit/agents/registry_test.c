#include "clients/agents/registry.h"
#include "tests/unit/support.h"

static const struct {
    const char *typed, *name;
} spellings[] = {
    {"claude-code", "claude-code"}, {"Claude_Code", "claude-code"}, {"claude", "claude-code"},
    {"copilot", "copilot"},         {" COPILOT\r", "copilot"},
};

START_TEST(an_agent_is_found_as_it_is_typed) {
    const struct agent *agent = agent_named(spellings[_i].typed, NULL);
    ck_assert_ptr_nonnull(agent);
    ck_assert_str_eq(agent->name, spellings[_i].name);
}
END_TEST

static const char *const strangers[] = {"", "co", "copilot2", "claude code", "kit"};

START_TEST(an_unknown_name_is_refused_with_the_known_ones) {
    struct planlatch_error error;
    ck_assert_ptr_null(agent_named(strangers[_i], &error));
    for (const struct agent *const *agent = agents; *agent; agent++)
        ASSERT_ERROR(error, PLANLATCH_ERROR_INVALID_PARAMS, (*agent)->name);
}
END_TEST

START_TEST(every_descriptor_is_whole_and_has_names_of_its_own) {
    for (const struct agent *const *entry = agents; *entry; entry++) {
        const struct agent *agent = *entry;
        ck_assert_ptr_eq(agent_named(agent->name, NULL), agent);
        ck_assert(agent->title);
        if (agent->run_proxy) {
            ck_assert(agent->setup_note && !agent->program && !agent->setup);
            continue;
        }
        ck_assert_ptr_eq(agent_named(agent->program, NULL), agent);
        ck_assert(agent->version_tested && agent->folder_variable && agent->folder_in_home);
        ck_assert(agent->run_hook && agent->setup);
    }
}
END_TEST

START_TEST(the_folder_is_in_the_home_unless_its_variable_names_one) {
    const struct agent *agent = agent_named("copilot", NULL);
    setenv("HOME", "/home/ada", 1);
    setenv("COPILOT_HOME", "", 1);
    ck_assert_str_eq(keep_string(agent_folder(agent)), "/home/ada/.copilot");
    setenv("COPILOT_HOME", "/srv/copilot", 1);
    ck_assert_str_eq(keep_string(agent_folder(agent)), "/srv/copilot");
}
END_TEST

START_TEST(an_agent_is_installed_if_its_program_or_its_folder_is_there) {
    struct agent shell = {.program = "sh", .folder_variable = "FOLDER", .folder_in_home = "none"};
    setenv("FOLDER", "/nonexistent", 1);
    setenv("PATH", "/nonexistent::/bin", 1);
    ck_assert(agent_is_installed(&shell));
    setenv("PATH", "/nonexistent", 1);
    ck_assert(!agent_is_installed(&shell));
    setenv("FOLDER", "/", 1);
    ck_assert(agent_is_installed(&shell));
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, an_agent_is_found_as_it_is_typed, spellings);
    ADD_TABLE(tests, an_unknown_name_is_refused_with_the_known_ones, strangers);
    tcase_add_test(tests, every_descriptor_is_whole_and_has_names_of_its_own);
    tcase_add_test(tests, the_folder_is_in_the_home_unless_its_variable_names_one);
    tcase_add_test(tests, an_agent_is_installed_if_its_program_or_its_folder_is_there);
}
