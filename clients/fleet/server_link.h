/* Documents to and from the fleet's server, on a libuv loop. The server keeps the latest of each
 * topic, and every connection starts with all of those, in the order in which they were sent. */
#pragma once

#include "outbox.h"
#include "receiver.h"

struct server_link_listener {
    void *context;
    void (*take)(void *context, const struct wire_document *document, int64_t age_ms);
    void (*changed)(void *context); /* is_caught_up or problem has */
};

struct server_link {
    bool is_caught_up;
    char *problem; /* why there is no connection; NULL at first, and while there is one */

    /* The rest is private. */
    const struct fleet_server *server;
    struct server_link_listener listener;
    natsOptions *options;
    struct receiver *receiver;
    struct subscription subscription;
    struct outbox outbox;
    char *cause_of_closing; /* empty if there was no fault */
    uv_async_t wake;
    uv_timer_t patience;
};

/* Fails only for bad settings. Call server_link_close either way, and keep the struct until the
 * loop has closed its handles. */
bool server_link_open(struct server_link *link, uv_loop_t *loop, const struct fleet_server *server,
                      struct server_link_listener listener, struct planlatch_error *error);
void server_link_close(struct server_link *link);

/* From the machine that shares, or from a reviewer to it. NULL erases the topic. */
void server_link_send_new(struct server_link *link, const char *machine, const char *topic,
                          json_t *document);

/* Whether the server has yet to store what was sent under a topic. */
bool server_link_is_sending(const struct server_link *link, const char *machine, const char *topic);

/* Has the server send everything again. */
void server_link_replay(struct server_link *link);
