/* Prints the tables of docs/agents.md from the descriptors. A test holds the page to this. */
#include "registry.h"

static const char *const ability_labels[ABILITY_COUNT] = {
    [ABILITY_INTERACTIVE] = "`interactive`",
    [ABILITY_AUTO_APPROVE_EDITS] = "`autoApproveEdits`",
    [ABILITY_AUTOPILOT] = "`autopilot`",
    [ABILITY_AUTOPILOT_FLEET] = "`autopilot_fleet`",
    [ABILITY_EXIT_ONLY] = "`exit_only`",
    [ABILITY_DEFER] = "`deferImplementation`",
    [ABILITY_NOTES] = "notes on an approval",
    [ABILITY_EDIT] = "an edited plan",
    [ABILITY_REJECT] = "rejection, with or without feedback",
    [ABILITY_KEEP_MODE] = "`keepMode`",
    [ABILITY_QUESTIONS] = "questions",
    [ABILITY_PERMISSIONS] = "permission prompts",
    [ABILITY_SESSIONS] = "sessions",
    [ABILITY_PROMPT_OUTCOMES] = "prompt outcomes",
    [ABILITY_WITHOUT_DAEMON] = "with no daemon",
};

/* The usages of all agents, one after another. NULL past the last. */
static const struct agent_usage *column(size_t index) {
    for (const struct agent *const *agent = agents; *agent; agent++)
        for (const struct agent_usage *usage = (*agent)->usages; usage->title; usage++)
            if (index-- == 0)
                return usage;
    return NULL;
}

static void print_setup_table(void) {
    puts("| agent | its folder | what setup changes there |\n|---|---|---|");
    for (const struct agent *const *agent = agents; *agent; agent++)
        printf("| `%s` | `$%s`, or `~/%s` | %s |\n", (*agent)->name, (*agent)->folder_variable,
               (*agent)->folder_in_home, (*agent)->install_summary);
}

static void print_abilities_table(void) {
    const struct agent_usage *usage;
    printf("| |");
    for (size_t i = 0; (usage = column(i)); i++)
        printf(" [%s](%s) |", usage->title, usage->page);
    printf("\n|---|");
    for (size_t i = 0; column(i); i++)
        printf("---|");
    printf("\n| version tested |");
    for (size_t i = 0; (usage = column(i)); i++)
        printf(" %s |", usage->versions_tested);
    for (int ability = 0; ability < ABILITY_COUNT; ability++) {
        printf("\n| %s |", ability_labels[ability]);
        for (size_t i = 0; (usage = column(i)); i++)
            printf(" %s |", usage->abilities[ability] ? usage->abilities[ability] : "no");
    }
    putchar('\n');
}

int main(void) {
    print_setup_table();
    putchar('\n');
    print_abilities_table();
    return EXIT_SUCCESS;
}
