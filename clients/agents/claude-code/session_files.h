/* Where the hooks of one session keep what they share: a private folder that a reboot empties. */
#pragma once

#include <planlatch/error.h>

#define SESSION_FILE_MODE 0600

/* The path of a file for the event's session, which need not exist. Free it. */
char *session_file(const json_t *hook_event, const char *suffix, struct planlatch_error *error);

/* The same, but a subagent has a file of its own. */
char *session_file_of_agent(const json_t *hook_event, const char *suffix,
                            struct planlatch_error *error);

void session_file_remove(const json_t *hook_event, const char *suffix);
