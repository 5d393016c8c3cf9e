#include "origin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void origin_find(struct origin *origin) {
    if (!getcwd(origin->cwd, sizeof origin->cwd))
        origin->cwd[0] = '\0';
    const char *host = getenv("PLANLATCH_HOST");
    snprintf(origin->host, sizeof origin->host, "%s", host ? host : "");
    if (!origin->host[0])
        gethostname(origin->host, sizeof origin->host);

    /* $TMUX is "socket,pid,session". */
    const char *tmux = getenv("TMUX");
    origin->tmux_socket = (struct planlatch_text){tmux, tmux ? strcspn(tmux, ",") : 0};
    origin->tmux_pane = planlatch_text_of(tmux ? getenv("TMUX_PANE") : NULL);
}
