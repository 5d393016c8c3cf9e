/* The Claude Code that started this hook, as far as it can be seen from outside. */
#pragma once

#include <planlatch/value.h>
#include <sys/types.h>
#include <time.h>

#define CLAUDE_VARIABLE "CLAUDE_PID" /* which it sets for its hooks and its commands */

/* 0 if it did not say. */
pid_t claude_process(void);

/* As after `claude --bg` or /fork. */
bool claude_is_in_background(void);

/* Whether it has dialogs. Without them it waits for a hook, and then denies the call. */
bool claude_is_attended(void);

/* Whether it has a terminal of its own, and has named itself. */
bool claude_has_terminal(void);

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

/* The status file that it keeps for its own list of sessions, or NULL. Free it. */
char *claude_status_path(void);

/* What that file's JSON says of a session. */
enum claude_activity claude_activity(const json_t *status, struct planlatch_text session_id);

/* When it last changed that, on the wall clock; 0 if it does not say. */
int64_t claude_activity_since(const json_t *status);

/* Whether it is idle with a command left running. */
bool claude_has_shell(const json_t *status);
