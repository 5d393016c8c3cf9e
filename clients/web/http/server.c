#include "server.h"

#include "anonymous_connections.h"
#include "clients/web/api/daemon_client.h"
#include "proto/support/alloc.h"
#include "reply.h"

#include <planlatch/framing.h>

#define CONNECTIONS_MAX 512U
/* A browser sends the cookies of every other server on 127.0.0.1. */
#define HEADER_BYTES_MAX ((size_t)512 << 10)
#define IDLE_SECONDS 30U
/* With its envelope, a body must fit in one line to the daemon. */
#define BODY_MAX (PLANLATCH_LINE_MAX - 1024)
#define ANONYMOUS_BODY_MAX 1024

static size_t body_max(const struct request *request) {
    return request->inside ? BODY_MAX : ANONYMOUS_BODY_MAX;
}

static enum MHD_Result on_headers(struct request *request) {
    routes_admit(request);
    if (request->inside)
        anonymous_remove(request->connection);
    const char *length =
        MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, "Content-Length");
    bool is_too_long = length && strtoull(length, NULL, 10) > body_max(request);
    if (request->caller == CALLER_REFUSED || (is_too_long && !request->inside))
        return routes_refuse(request);
    if (is_too_long)
        return reply_refusal(request->connection, MHD_HTTP_CONTENT_TOO_LARGE,
                             "it is larger than 8 MiB");
    return MHD_YES;
}

/* The time that a call takes must not count as the connection's idleness. */
static enum MHD_Result on_whole_body(struct request *request) {
    MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    enum MHD_Result result = routes_serve(request);
    MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT, IDLE_SECONDS);
    return result;
}

/* It is called for the headers, for each piece of the body, and at the body's end. */
static enum MHD_Result on_request(void *site, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **own) {
    (void)version;
    struct request *request = *own;
    if (!request) {
        request = *own = alloc_zeroed(1, sizeof *request);
        *request = (struct request){
            .site = site, .connection = connection, .method = method, .path = path};
        return on_headers(request);
    }
    if (request->caller == CALLER_REFUSED || request->body.length + *piece_size > body_max(request))
        return MHD_NO;
    if (!*piece_size)
        return on_whole_body(request);
    buffer_add(&request->body, (struct planlatch_text){piece, *piece_size});
    *piece_size = 0;
    return MHD_YES;
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **own,
                           enum MHD_RequestTerminationCode cause) {
    (void)context, (void)connection, (void)cause;
    AUTO_FREE struct request *request = TAKE(*own);
    if (!request)
        return;
    buffer_deinit(&request->body);
    free(request->device);
}

struct MHD_Daemon *server_start(const struct site *site, int listening_fd) {
    return MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        on_request, (void *)site, MHD_OPTION_LISTEN_SOCKET, listening_fd,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL, MHD_OPTION_NOTIFY_CONNECTION,
        anonymous_on_connection, NULL, MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADER_BYTES_MAX,
        MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
        MHD_OPTION_END);
}

void server_stop(struct MHD_Daemon *server, const struct site *site) {
    if (!server)
        return;
    /* Otherwise libmicrohttpd would close the listening socket, or shut systemd's down. */
    MHD_quiesce_daemon(server);
    events_end(site->events);
    daemon_clients_stop();
    MHD_stop_daemon(server);
}
