/* Documents to and from the fleet's server, on a libuv loop. The server keeps the latest of each
 * topic, and every connection starts with all of those, in the order in which they were sent. It
 * makes a new connection whenever it may have missed a message. */
#pragma once

#include "clients/fleet/wire/wire.h"
#include "outbox.h"
#include "subscription.h"

#include <stdatomic.h>
#include <uv.h>

struct server_link_listener {
    void *context;
    void (*take)(void *context, const struct wire_message *message);
    void (*changed)(void *context); /* is_caught_up or problem has */
};

/* One attempt to connect, and the connection that comes of it. */
struct server_attempt {
    struct subscription subscription;
    bool is_open, was_caught_up;
    int64_t started_at, heard_at, acknowledge_by;
    uint64_t delivered;
    struct wire_unfinished *unfinished;

    /* What the latest call that blocked gave. It may have run on the worker. */
    bool succeeded, found_no_stream;
    natsMsg *message;
    struct planlatch_error error;
};

struct server_link {
    bool is_caught_up;
    struct planlatch_error problem; /* why there is no connection; its message may be empty */

    /* The rest is private. */
    const struct fleet_server *server;
    struct server_link_listener listener;
    const struct server_options *options;
    unsigned url_index, unreached; /* how many addresses in a row have given no connection */
    struct outbox outbox;
    struct server_attempt attempt;
    uv_work_t work;
    uv_timer_t timer;
    atomic_bool is_given_up;
    int64_t retry_ms;
    bool is_working, is_closing, doubts_streams;
};

/* Fails only for bad settings. Keep the struct until the loop has closed its handles. */
bool server_link_open(struct server_link *link, uv_loop_t *loop, const struct fleet_server *server,
                      struct server_link_listener listener, struct planlatch_error *error);

/* For a signal that stops the process, once the loop listens for it: a second after it, no write to
 * the server holds up the loop any more. */
void server_link_hurry_after(int signal_number);

/* Runs the loop while the server stores what was sent, for up to a second. No document comes. */
void server_link_close(struct server_link *link);

/* From the machine that shares, or from a reviewer to it, as outbox_put. */
void server_link_send(struct server_link *link, const char *machine, const char *topic,
                      struct buffer text);

/* Erases the parts that an earlier run may have left under a topic. */
void server_link_erase(struct server_link *link, const char *machine, const char *topic,
                       size_t parts);

/* Whether the server has yet to store what was sent under a topic. */
bool server_link_is_sending(const struct server_link *link, const char *machine, const char *topic);

/* Has the server send everything again. */
void server_link_replay(struct server_link *link);
