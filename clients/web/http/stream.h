/* One tab's stream of events. It is ended if its reader falls too far behind; the page then
 * connects again, and starts from a fresh snapshot. */
#pragma once

#include "clients/web/api/events.h"

#include <microhttpd.h>

/* A device's stream ends at the first event after it is revoked. `device_secret` is NULL on this
 * machine. */
struct MHD_Response *stream_new(struct events *events, const char *device_secret);

/* For doctor, which has no secret: one beat, and then silence. A proxy that holds events back holds
 * this one back too. */
struct MHD_Response *stream_new_trial(struct MHD_Connection *connection);
