#include "daemon_client.h"

#include "proto/support/cleanup.h"

#include <sys/socket.h>

#define CALL_TIMEOUT_MS 5000

void daemon_client_init(struct daemon_client *daemon, const char *socket) {
    *daemon = (struct daemon_client){.fd = -1};
    daemon->client = planlatch_client_connect(socket, &daemon->connect_error);
    if (daemon->client)
        daemon->fd = planlatch_client_pollfd(daemon->client).fd;
}

void daemon_client_deinit(struct daemon_client *daemon) {
    planlatch_client_free(TAKE(daemon->client));
}

/* Waiting for this reply keeps a change from being sent to a frozen daemon. It would carry the
 * change out on waking, after the page had given up on it and perhaps sent a later one. */
static bool register_once(struct daemon_client *daemon, struct planlatch_error *error) {
    if (daemon->registered)
        return true;
    if (!daemon->client)
        return planlatch_fail(error, daemon->connect_error.code, "%s",
                              daemon->connect_error.message);
    json_t *params = json_pack("{ss++ sb}", "name", WEB_UI_NAME, daemon->device ? " on " : "",
                               daemon->device ? daemon->device : "", "watch", false);
    json_auto_t *result =
        planlatch_client_call(daemon->client, "ui.register", params, CALL_TIMEOUT_MS, error);
    daemon->registered = result != NULL;
    if (!result && error && error->code == PLANLATCH_ERROR_UNREACHABLE)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon does not answer");
    return daemon->registered;
}

json_t *daemon_client_call_new(struct daemon_client *daemon, const char *method, json_t *params,
                               struct planlatch_error *error) {
    json_auto_t *owned = params;
    if (!register_once(daemon, error))
        return NULL;
    return planlatch_client_call(daemon->client, method, TAKE(owned), CALL_TIMEOUT_MS, error);
}

void daemon_client_interrupt(const struct daemon_client *daemon) {
    if (daemon->fd >= 0)
        shutdown(daemon->fd, SHUT_RDWR);
}
