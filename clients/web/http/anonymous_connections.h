/* Connections that have shown no secret yet. Only so many are kept, and a new one pushes the oldest
 * out, so that slow strangers cannot use up the connections. */
#pragma once

#include <microhttpd.h>

struct strangers {
    struct stranger *all;
    int count;
};

/* For MHD_OPTION_NOTIFY_CONNECTION, with the strangers as its context. */
void strangers_on_connection(void *strangers, struct MHD_Connection *connection, void **stranger,
                             enum MHD_ConnectionNotificationCode event);
void strangers_admit(struct strangers *strangers, struct MHD_Connection *connection);
