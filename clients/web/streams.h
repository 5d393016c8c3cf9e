/* Server-sent event streams. A stream whose reader falls too far behind is ended; the browser then
 * connects again, and starts from a fresh first event. */
#pragma once

#include <jansson.h>
#include <microhttpd.h>
#include <uv.h>

struct streams {
    struct stream *all;
    uv_async_t *run_server; /* resuming a connection does not wake libmicrohttpd's epoll fd */
};

/* These take over the event. */
enum MHD_Result streams_open(struct streams *streams, struct MHD_Connection *connection,
                             json_t *first_event);
void streams_send(struct streams *streams, json_t *event);

/* libmicrohttpd finds that a reader has gone only when it writes. */
void streams_send_heartbeat(struct streams *streams);

/* Must come before MHD_stop_daemon, which aborts on a suspended connection. */
void streams_end(struct streams *streams);
