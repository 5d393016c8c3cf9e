/* The Claude Code that started this hook, as far as it can be seen from outside. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

/* 0 if it did not say. */
pid_t claude_process(void);

/* Whether it has dialogs. Without them it waits for a hook, and then denies the call. */
bool claude_is_attended(void);

/* When it last read its terminal, or 0. Linux moves this on in steps of 8 s. */
time_t claude_last_input(void);

/* The permission mode that its flags or settings started it in, or NULL. No hook is told. Free it.
 */
char *claude_starting_mode(void);

enum claude_activity {
    CLAUDE_UNKNOWN,
    CLAUDE_BUSY,
    CLAUDE_WAITING, /* in a dialog */
    CLAUDE_IDLE,
};

/* From the status file that it keeps for its own list of sessions. If `waiting_for` is not NULL, it
 * gets a new reference to Claude's words for the wait, or NULL. */
enum claude_activity claude_activity(const json_t *hook_event, json_t **waiting_for);
