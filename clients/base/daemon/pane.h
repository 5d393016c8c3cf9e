/* The tmux pane that a record's agent runs in. */
#pragma once

#include <planlatch/value.h>

/* Both borrowed from the record. */
struct pane {
    const char *socket, *id;
};

/* False unless the record names a pane on this machine. */
bool pane_of(const json_t *record, struct pane *pane);

/* Whether this process runs under the same tmux server. */
bool pane_is_in_our_server(struct pane pane);

/* Whether tmux still has it. */
bool pane_is_open(struct pane pane);

/* Whether it is the pane that its server shows, in the tmux session that was last used. */
bool pane_is_shown(struct pane pane);

/* Makes it the pane that tmux shows. */
bool pane_select(struct pane pane);

/* Attaches this terminal to it, until the person detaches. */
bool pane_attach(struct pane pane);
