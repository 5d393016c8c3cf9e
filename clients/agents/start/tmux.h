/* The person's tmux server, in which agents are started. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

/* Runs `planlatch window ADDRESS` in a new window, which does not take the focus. The server is the
 * first that runs of these: this process's own, those of the array of records, the default one. */
bool tmux_open_window(const json_t *records, const char *name, const char *address,
                      struct planlatch_error *error);

/* These are of the pane that this process runs in. Free the text, which may be empty. */
char *tmux_read_own_pane(void);
bool tmux_own_pane_is_watched(void);
