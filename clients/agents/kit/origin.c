#include "origin.h"

#include "proto/fields.h"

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

void origin_add(json_t *params) {
    struct origin origin;
    origin_find(&origin);
    if (!fields_peek(params, "cwd").data)
        fields_put_text(params, "cwd", planlatch_text_of(origin.cwd));
    fields_put_text(params, "host", planlatch_text_of(origin.host));
    if (origin.tmux_socket.data)
        fields_put_new(params, "terminal",
                       json_pack("{so* so*}", "tmuxSocket",
                                 planlatch_text_encode(origin.tmux_socket), "tmuxPane",
                                 planlatch_text_encode(origin.tmux_pane)));
}
