/* All that the rest of planlatch knows of an agent. Each agent's folder has a descriptor.c, which
 * defines one of these as FOLDER_agent, and a library named FOLDER, with _ for -. The build finds
 * the folder, and registry.h then lists the agent. */
#pragma once

#include "settings/agent_setup.h"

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
    ABILITY_HAND_BACK,
    ABILITY_QUESTIONS,
    ABILITY_PERMISSIONS,
    ABILITY_SESSIONS,
    ABILITY_PROMPT_OUTCOMES,
    ABILITY_WITHOUT_DAEMON,
    ABILITY_COUNT,
};

/* What ABILITY_WITHOUT_DAEMON says for most agents. */
#define ITS_DIALOG_ASKS "its own dialog asks"
#define ITEM_ARRIVES_LATER "its own dialog asks, and the item arrives when the daemon is back"

/* One way to run an agent, and a column of that table. The texts are Markdown. */
struct agent_usage {
    const char *title;
    const char *page;                     /* under docs/agents/ */
    const char *versions_tested;          /* the first usage's starts with that of `program` */
    const char *abilities[ABILITY_COUNT]; /* "yes", or how far; NULL for what it cannot do */
};

struct agent {
    const char *name;                 /* in commands and records; also its folder's name */
    const char *title;                /* as its maker writes it */
    const struct agent_usage *usages; /* ends with one that has no title */

    /* Optional: what the person has to do or know after setup. */
    const char *setup_note;

    /* `planlatch NAME -- COMMAND...`, which gives an exit status. An agent that has this needs no
     * setup, and none of the members below. Here and below, `socket` is NULL for the default. */
    int (*run_proxy)(const char *socket, char **command);

    const char *program; /* on PATH if it is installed. Commands take it as a name too */

    /* Its configuration folder: $VARIABLE, or a folder in it; without that, one in the home. */
    const char *folder_variable, *folder_in_variable, *folder_in_home;

    /* `planlatch hook NAME`. */
    bool (*run_hook)(const char *socket, struct planlatch_error *error);

    /* Optional, for --print-settings. */
    json_t *(*settings)(const struct installation *installation);

    const struct agent_setup *setup;
    const char *install_summary; /* for the manual */
};
