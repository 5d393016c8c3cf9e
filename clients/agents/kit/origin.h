/* Where this process runs, so that a UI can say so and take the person there. */
#pragma once

#include <limits.h>
#include <planlatch/value.h>

struct origin {
    char cwd[PATH_MAX];
    char host[256]; /* $PLANLATCH_HOST, else the host name */
    struct planlatch_text tmux_socket, tmux_pane;
};

void origin_find(struct origin *origin);

/* Puts the host and terminal into a call's params, and the folder unless they name one. */
void origin_add(json_t *params);
