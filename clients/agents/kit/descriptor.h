/* All that the rest of planlatch knows of an agent. Each agent's folder has a descriptor.c, which
 * defines one of these as FOLDER_agent, and a library named FOLDER, with _ for -. The build finds
 * the folder, and registry.h then lists the agent. */
#pragma once

#include "change.h"

/* The rows of the manual's table of what each agent can do. */
enum agent_ability {
    ABILITY_INTERACTIVE,
    ABILITY_AUTO_APPROVE_EDITS,
    ABILITY_AUTOPILOT,
    ABILITY_AUTOPILOT_FLEET,
    ABILITY_EXIT_ONLY,
    ABILITY_DEFER,
    ABILITY_NOTES,
    ABILITY_EDIT,
    ABILITY_REJECT,
    ABILITY_KEEP_MODE,
    ABILITY_QUESTIONS,
    ABILITY_PERMISSIONS,
    ABILITY_SESSIONS,
    ABILITY_PROMPT_OUTCOMES,
    ABILITY_WITHOUT_DAEMON,
    ABILITY_COUNT,
};

/* One way to run an agent, and a column of that table. The texts are Markdown. */
struct agent_usage {
    const char *title;
    const char *page; /* under docs/ */
    const char *versions_tested;
    const char *abilities[ABILITY_COUNT]; /* "yes", or how far; NULL for what it cannot do */
};

struct agent {
    const char *name;            /* in commands and records; also its folder's name */
    const char *title;           /* as its maker writes it */
    const char *program;         /* on PATH if it is installed. Commands take it as a name too */
    const char *folder_variable; /* names its configuration folder */
    const char *folder_in_home;  /* that folder, when the variable is not set */

    /* `planlatch hook NAME`. Here and below, `socket` is NULL for the default. */
    bool (*run_hook)(const char *socket, struct planlatch_error *error);

    /* For --print-settings. NULL if settings alone cannot connect the agent. */
    json_t *(*settings)(const char *socket);

    /* These work out the changes to the configuration folder, and make none. */
    bool (*install)(const char *folder, const char *socket, struct changes *changes,
                    struct planlatch_error *error);
    /* For setup --permissions, after `install`. NULL if that connects permission prompts too. */
    bool (*install_permissions)(const char *folder, const char *socket, struct changes *changes,
                                struct planlatch_error *error);
    bool (*remove)(const char *folder, struct changes *changes, struct planlatch_error *error);
    const char *install_summary; /* for the manual */

    /* For doctor: false if something would keep what is installed from working. */
    bool (*check)(const char *folder, struct planlatch_error *error);

    const struct agent_usage *usages; /* ends with one that has no title */
};
