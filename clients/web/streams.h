/* The open event streams. One whose reader falls too far behind is ended; the browser then connects
 * again, and starts from a fresh snapshot. */
#pragma once

#include "events.h"

#include <microhttpd.h>

/* Run libmicrohttpd after each of these functions, since they resume connections. */
struct streams {
    struct events *events;
    struct stream *all;
};

enum MHD_Result streams_open(struct streams *streams, struct MHD_Connection *connection);
void streams_send_events(struct streams *streams);

/* libmicrohttpd finds that a reader has gone only when it writes. */
void streams_send_heartbeat(struct streams *streams);

/* Must come before MHD_stop_daemon, which aborts on a suspended connection. */
void streams_end(struct streams *streams);
