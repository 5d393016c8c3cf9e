#include "daemon_client.h"

#include "proto/support/cleanup.h"

#include <pthread.h>
#include <sys/socket.h>
#include <utlist.h>

#define CALL_TIMEOUT_MS 5000
#define OPEN_MAX 32

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_closed = PTHREAD_COND_INITIALIZER;
static struct daemon_client *open_clients;
static int open_count;
static bool stopped;

void daemon_client_init(struct daemon_client *daemon, const char *socket, const char *device) {
    *daemon = (struct daemon_client){.socket = socket, .device = device};
    pthread_mutex_lock(&lock);
    while (open_count == OPEN_MAX)
        pthread_cond_wait(&one_closed, &lock);
    open_count++;
    DL_APPEND(open_clients, daemon);
    /* Connecting never blocks. */
    daemon->client = planlatch_client_connect(socket, &daemon->connect_error);
    daemon->fd = daemon->client ? planlatch_client_pollfd(daemon->client).fd : -1;
    if (stopped)
        shutdown(daemon->fd, SHUT_RDWR);
    pthread_mutex_unlock(&lock);
}

void daemon_client_deinit(struct daemon_client *daemon) {
    pthread_mutex_lock(&lock);
    open_count--;
    DL_DELETE(open_clients, daemon);
    pthread_cond_signal(&one_closed);
    pthread_mutex_unlock(&lock);
    planlatch_client_free(TAKE(daemon->client));
}

void daemon_clients_stop(void) {
    pthread_mutex_lock(&lock);
    stopped = true;
    for (const struct daemon_client *daemon = open_clients; daemon; daemon = daemon->next)
        shutdown(daemon->fd, SHUT_RDWR);
    pthread_mutex_unlock(&lock);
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
