/* The daemon, for the length of one API call. Each has a connection of its own, since the daemon
 * serves a connection in order and a slow call would hold up those behind it. Calls have no order
 * among themselves, so the page sends a change only once it has the reply to the one before. */
#pragma once

#include <planlatch/client.h>

/* What the daemon records as the UI that answered. */
#define WEB_UI_NAME "planlatch-web"

struct daemon_client {
    struct planlatch_client *client; /* NULL if it could not connect */
    struct planlatch_error connect_error;
    const char *socket; /* NULL for the default */
    const char *device; /* that the call is from, or NULL. It joins the UI's name */
    bool registered;
    int fd;
    struct daemon_client *prev, *next;
};

/* Waits while 32 others are open. A failure to connect is reported by the first call. */
void daemon_client_init(struct daemon_client *daemon, const char *socket, const char *device);
void daemon_client_deinit(struct daemon_client *daemon);

/* Blocks until the reply comes or its time is up. */
json_t *daemon_client_call_new(struct daemon_client *daemon, const char *method, json_t *params,
                               struct planlatch_error *error);

/* Makes every call of every thread fail at once, now and later. */
void daemon_clients_stop(void);

/* One call of the API. */
typedef json_t *api_handler(struct daemon_client *daemon, json_t *params,
                            struct planlatch_error *error);
