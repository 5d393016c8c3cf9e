/* All that the rest of planlatch knows of an agent. Each agent's folder has a descriptor.c, which
 * defines one of these as FOLDER_agent, and a library named FOLDER, with _ for -. The build finds
 * the folder, and registry.h then lists the agent. */
#pragma once

#include "settings/agent_setup.h"

struct agent {
    const char *name;           /* in commands and records; also its folder's name */
    const char *title;          /* as its maker writes it */
    const char *version_tested; /* of `program` */

    /* Optional: what the person has to do or know after setup. */
    const char *setup_note;

    /* `planlatch NAME -- COMMAND...`, which gives an exit status. An agent that has this needs no
     * setup, and none of the members below. Here and below, `socket` is NULL for the default. */
    int (*run_proxy)(const char *socket, char **command, bool takes_replies);

    const char *program; /* on PATH if it is installed. Commands take it as a name too */

    /* The words before a first prompt, and before the id of a session to resume. One that ends in =
     * is joined to its value. */
    const char *prompt_option, *resume_option;
    bool takes_prompt_for_subcommand; /* even after --, if it is the name of one */
    bool drops_prompt_on_resume;

    /* Its configuration folder: $VARIABLE, or a folder in it; without that, one in the home. */
    const char *folder_variable, *folder_in_variable, *folder_in_home;

    /* `planlatch hook NAME`. */
    bool (*run_hook)(const char *socket, struct planlatch_error *error);

    /* Optional, for --print-settings. */
    json_t *(*settings)(const struct installation *installation);

    const struct agent_setup *setup;
};
