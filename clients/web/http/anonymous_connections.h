/* Connections that have shown no secret yet. Only so many are kept, and a new one pushes the oldest
 * out, so that slow ones cannot use up all that the server takes. */
#pragma once

#include <microhttpd.h>

/* For MHD_OPTION_NOTIFY_CONNECTION. */
void anonymous_on_connection(void *unused, struct MHD_Connection *connection, void **own,
                             enum MHD_ConnectionNotificationCode event);

/* The connection has shown a secret. */
void anonymous_remove(struct MHD_Connection *connection);
