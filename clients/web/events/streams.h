/* The open event streams. One whose reader falls too far behind is ended; the browser then connects
 * again, and starts from a fresh snapshot. */
#pragma once

#include "events.h"

#include <microhttpd.h>

/* Run libmicrohttpd after each of these functions, since they resume connections. */
struct streams {
    uv_loop_t *loop;
    uv_async_t *run_server;
    struct events *events;
    struct stream *all;
};

/* `device_secret` is NULL on this machine. */
enum MHD_Result streams_open(struct streams *streams, struct MHD_Connection *connection,
                             const char *device_secret);
void streams_send_events(struct streams *streams);

/* Ends those of devices that have been revoked, or have expired. */
void streams_end_unpaired(struct streams *streams);

/* The page takes silence for a server that is frozen, or a network that has gone. */
void streams_send_heartbeat(struct streams *streams);

/* Must come before MHD_stop_daemon, which aborts on a suspended connection. */
void streams_end(struct streams *streams);
