#include "server.h"

#include "proto/ids.h"
#include "reply.h"

#define CONNECTIONS_MAX 256U
#define IDLE_SECONDS 30U
#define HEARTBEAT_MS 10000

static const char *header_of(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool announces_too_much(struct MHD_Connection *connection) {
    const char *length = header_of(connection, "Content-Length");
    return length && strtoull(length, NULL, 10) > REQUEST_BODY_MAX;
}

/* Called for the headers, for each piece of the body, at the end, and after a suspension. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **request) {
    (void)version;
    struct server *server = context;
    struct access_request asked = {.method = method,
                                   .url = url,
                                   .host = header_of(connection, "Host"),
                                   .origin = header_of(connection, "Origin")};
    const char *path = access_admit(server->token, &asked);
    if (!path)
        return reply_refusal(connection, MHD_HTTP_FORBIDDEN,
                             "Open the address that 'planlatch web' printed. It is a new one each "
                             "time that the command starts.");
    if (!*request && announces_too_much(connection))
        return reply_refusal(connection, MHD_HTTP_CONTENT_TOO_LARGE, "it is larger than 8 MiB");
    if (!*request) {
        *request = request_new(&server->services, connection);
        return MHD_YES;
    }
    if (!*piece_size)
        return request_serve(*request, method, path);
    if (!request_add_body(*request, (struct planlatch_text){piece, *piece_size}))
        return MHD_NO;
    *piece_size = 0;
    return MHD_YES;
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **request,
                           enum MHD_RequestTerminationCode cause) {
    (void)context, (void)connection, (void)cause;
    request_free(TAKE(*request));
}

static void on_timer(uv_timer_t *timer);

static void run(struct server *server) {
    if (server->stopping)
        return;
    streams_send_events(&server->services.streams);
    MHD_run(server->http);
    MHD_UNSIGNED_LONG_LONG timeout;
    /* Never 0: libuv would run the timer again without polling in between. */
    if (MHD_get_timeout(server->http, &timeout))
        uv_timer_start(&server->timer, on_timer, timeout ? timeout : 1, 0);
}

static void on_timer(uv_timer_t *timer) {
    run(timer->data);
}

static void on_heartbeat(uv_timer_t *timer) {
    struct server *server = timer->data;
    streams_send_heartbeat(&server->services.streams);
    run(server);
}

static void on_wake(uv_async_t *wake) {
    run(wake->data);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    run(poll->data);
}

bool server_start(struct server *server, uv_loop_t *loop, const struct listener *listener,
                  const char *socket, struct events *events, struct planlatch_error *error) {
    *server = (struct server){.services = {.jobs = {.loop = loop, .socket = socket},
                                           .streams.events = events,
                                           .run_server.data = server},
                              .poll.data = server,
                              .timer.data = server,
                              .heartbeat.data = server};
    if (!id_fill_random(server->token, sizeof server->token, error))
        return false;
    server->http = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                                    on_request, server, MHD_OPTION_LISTEN_SOCKET, listener->fd,
                                    MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
                                    MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX,
                                    MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (!server->http)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot start the HTTP server");
    uv_async_init(loop, &server->services.run_server, on_wake);
    uv_timer_init(loop, &server->timer);
    uv_timer_init(loop, &server->heartbeat);
    uv_timer_start(&server->heartbeat, on_heartbeat, HEARTBEAT_MS, HEARTBEAT_MS);
    uv_poll_init(loop, &server->poll,
                 MHD_get_daemon_info(server->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&server->poll, UV_READABLE, on_ready);
    return true;
}

void server_stop(struct server *server) {
    /* libmicrohttpd is not run again, so no request starts while the last ones finish. */
    server->stopping = true;
    uv_close((uv_handle_t *)&server->poll, NULL);
    uv_close((uv_handle_t *)&server->timer, NULL);
    uv_close((uv_handle_t *)&server->heartbeat, NULL);
    jobs_finish(&server->services.jobs);
    streams_end(&server->services.streams);
    uv_close((uv_handle_t *)&server->services.run_server, NULL);
    MHD_quiesce_daemon(server->http);
    MHD_stop_daemon(TAKE(server->http));
}
