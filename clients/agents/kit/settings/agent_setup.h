/* What connects an agent to planlatch, as its setup.c describes it. Setup, its --remove and doctor
 * all work from this description. */
#pragma once

#include "jsonc.h"

/* One agent on this machine, and the planlatch that it is to use. */
struct installation {
    const char *agent;   /* its name */
    const char *folder;  /* its configuration folder */
    const char *program; /* the path by which it is to run planlatch */
    const char *socket;  /* NULL for the default */
    bool permissions;    /* setup --permissions */
    bool takes_replies;  /* setup --replies */
};

/* A member of a top-level object of the settings. */
struct own_setting {
    const char *group, *name;
    /* Its value is the configuration folder and then this, and another's value is refused. Without
     * this it is a flag, and is turned on. */
    const char *path_ending;
};

/* A file in the configuration folder that is all planlatch's. */
struct own_file {
    const char *path;
    const char *comment_sign; /* for its first line, which marks it as setup's */
    const char *comment_end;  /* optional: for JSON, which has the mark in a string */
    const char *text;
    /* Optional: what comes before `text`. Free it. */
    char *(*text_for)(const struct installation *installation, struct planlatch_error *error);
    /* Optional: a module under share/planlatch that exports attach(subject, {socket}). `text` can
     * then call attach(subject), which does nothing and gives {} once planlatch has gone. */
    const char *adapter;
    bool is_for_permissions; /* so that it is written only on request */
};

/* In a list of layers, the agent's own file of settings. */
#define OWN_SETTINGS ""

/* A setting that keeps planlatch from running. */
struct obstacle {
    /* Patterns for the files that the agent merges, weakest first, and then NULL. The strongest
     * that has the setting decides, but lists add up. */
    const char *const *layers;
    const char *group; /* the top-level object that holds it; NULL if it is at the top */
    const char *name;
    const char *value; /* as JSON. A list is an obstacle if it holds this */
};

/* A check fails with this code for what is left to the person after any setup, and so is no fault.
 * Its message says what to do. */
#define CHECK_NEXT_STEP PLANLATCH_ERROR_NOT_ALLOWED

/* All of it is optional. Each array ends with a member that is all zero. */
struct agent_setup {
    const char *settings_name; /* the file in the configuration folder that setup changes */
    int jsonc_extras;          /* that the agent can read there */
    /* Gives {"hooks": {EVENT: [GROUP]}}; see hook_settings.h. */
    json_t *(*hooks)(const struct installation *installation);
    struct own_setting settings[3];
    struct own_file files[4];

    /* For doctor. `check` fails on any other obstacle. `shortfall` says what would not arrive
     * though all else would, or gives NULL. */
    struct obstacle obstacles[5];
    bool (*check)(const struct installation *installation, struct planlatch_error *error);
    const char *(*shortfall)(void);
};
