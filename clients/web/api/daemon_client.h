/* The daemon, for the length of one API call. Each has a connection of its own, since the daemon
 * serves a connection in order and a slow call would hold up those behind it. */
#pragma once

#include <planlatch/client.h>

/* What the daemon records as the UI that answered. */
#define WEB_UI_NAME "planlatch-web"

struct daemon_client {
    struct planlatch_client *client; /* NULL if it could not connect */
    struct planlatch_error connect_error;
    const char
        *device; /* that the call is from, which joins the UI's name; NULL for this machine */
    int fd;
    bool registered;
};

/* Never blocks. A failure is reported by the first call. */
void daemon_client_init(struct daemon_client *daemon, const char *socket);
void daemon_client_deinit(struct daemon_client *daemon);

/* Blocks until the reply comes or its time is up. */
json_t *daemon_client_call_new(struct daemon_client *daemon, const char *method, json_t *params,
                               struct planlatch_error *error);

/* Makes the call under way, and every later one, fail at once. Another thread may do this. */
void daemon_client_interrupt(const struct daemon_client *daemon);
