/* Prints the tables of docs/agents/overview.md from the descriptors. A test compares them. */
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
    [ABILITY_HAND_BACK] = "handing a plan back",
    [ABILITY_QUESTIONS] = "questions",
    [ABILITY_PERMISSIONS] = "permission prompts",
    [ABILITY_SESSIONS] = "sessions",
    [ABILITY_PROMPT_OUTCOMES] = "prompt outcomes",
    [ABILITY_WITHOUT_DAEMON] = "with no daemon",
};

#define COLUMNS_MAX 32

static void print_setup_table(void) {
    puts("| agent | its folder | what setup changes there |\n|---|---|---|");
    for (const struct agent *const *entry = agents; *entry; entry++) {
        const struct agent *agent = *entry;
        const char *inner = agent->folder_in_variable;
        if (agent->setup)
            printf("| `%s` | `$%s%s%s`, or `~/%s` | %s |\n", agent->name, agent->folder_variable,
                   inner ? "/" : "", inner ? inner : "", agent->folder_in_home,
                   agent->install_summary);
    }
}

/* One table for the agents that run in an editor, behind a proxy, and one for the others. */
static void print_abilities_table(bool behind_proxy) {
    const struct agent_usage *columns[COLUMNS_MAX];
    size_t count = 0;
    for (const struct agent *const *agent = agents; *agent; agent++)
        for (const struct agent_usage *usage = (*agent)->usages; usage->title; usage++)
            if (((*agent)->run_proxy != NULL) == behind_proxy && count < COLUMNS_MAX)
                columns[count++] = usage;
    printf("\n| |");
    for (size_t i = 0; i < count; i++)
        printf(" [%s](%s) |", columns[i]->title, columns[i]->page);
    printf("\n|---|");
    for (size_t i = 0; i < count; i++)
        printf("---|");
    printf("\n| version tested |");
    for (size_t i = 0; i < count; i++)
        printf(" %s |", columns[i]->versions_tested);
    for (int ability = 0; ability < ABILITY_COUNT; ability++) {
        printf("\n| %s |", ability_labels[ability]);
        for (size_t i = 0; i < count; i++)
            printf(" %s |", columns[i]->abilities[ability] ? columns[i]->abilities[ability] : "no");
    }
    putchar('\n');
}

int main(void) {
    print_setup_table();
    print_abilities_table(false);
    print_abilities_table(true);
    return EXIT_SUCCESS;
}
