/* Runs a link on a libuv loop. While the daemon is away it also watches the socket's path, so that
 * it connects as soon as the daemon is back, however long the link's pauses have grown. */
#pragma once

#include <planlatch/link.h>
#include <uv.h>

/* Gets each event but IDLE, from the loop. `message` is borrowed, and `error` is that of FAILED,
 * after which nothing more comes. It may free the loop_link. */
typedef void loop_link_listener(void *context, enum planlatch_link_event event, json_t *message,
                                const struct planlatch_error *error);

struct loop_link_setup {
    uv_loop_t *loop;
    loop_link_listener *listener;
    void *context;
    int heartbeat_ms; /* 0 for none */

    /* While there is no socket, it relies on the watch, and tries only once a minute. That is too
     * late for an item in a sandbox whose kernel hides changes to shared folders. */
    bool sleeps_without_socket;
};

/* Takes over `link`. Gives NULL for NULL, so it can wrap the call that opens one. */
struct loop_link *loop_link_new(struct planlatch_link *link, struct loop_link_setup setup);

/* Takes NULL. The loop must run on to release it. */
void loop_link_free(struct loop_link *self);

/* The link, for one call of planlatch_link_call, _send or _update. Those may read ahead or leave
 * bytes unsent, so this has the loop look at the link again. */
struct planlatch_link *loop_link_use(struct loop_link *self);

/* As planlatch_link_hang_up. */
void loop_link_hang_up(struct loop_link *self);
