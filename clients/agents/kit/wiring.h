/* How setup and doctor connect one kind of agent. Each agent's folder has its own. */
#pragma once

#include "settings_file.h"

struct wiring {
    const char *name;
    const char *program;         /* on PATH, if the agent is installed */
    const char *folder_variable; /* names its configuration folder, else: */
    const char *folder_in_home;

    /* These work out the changes, and make none. `socket` may be NULL. */
    bool (*install)(const char *folder, const char *socket, struct changes *changes,
                    struct planlatch_error *error);
    bool (*remove)(const char *folder, struct changes *changes, struct planlatch_error *error);

    /* For doctor: false if something would keep the installed wiring from working. */
    bool (*check)(const char *folder, struct planlatch_error *error);
};

extern const struct wiring claude_wiring, copilot_wiring;

/* Ends with NULL. */
extern const struct wiring *const wirings[];

/* Free it. */
char *wiring_folder(const struct wiring *wiring);
bool wiring_agent_is_installed(const struct wiring *wiring);
