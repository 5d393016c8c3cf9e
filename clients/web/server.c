#include "server.h"

#include "clients/base/buffer.h"
#include "proto/support/alloc.h"
#include "reply.h"
#include "routes.h"

#include <planlatch/framing.h>

#define CONNECTIONS_MAX 256U
#define IDLE_SECONDS 30U
/* With its envelope, a body must fit in one line to the daemon. */
#define BODY_MAX (PLANLATCH_LINE_MAX - 1024)

static bool announces_too_much(struct MHD_Connection *connection) {
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    return length && strtoull(length, NULL, 10) > BODY_MAX;
}

/* Called for the headers, for each piece of the body, and once more at the end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **request) {
    (void)version;
    struct server *server = context;
    struct buffer *body = *request;
    const char *path = guard_admit(&server->guard, connection, method, url);
    if (!path)
        return reply_refusal(connection, MHD_HTTP_FORBIDDEN,
                             "Open the address that 'planlatch web' printed. It is a new one each "
                             "time that the command starts.");
    if (!body && announces_too_much(connection))
        return reply_refusal(connection, MHD_HTTP_CONTENT_TOO_LARGE, "it is larger than 8 MiB");
    if (!body) {
        *request = alloc_zeroed(1, sizeof *body);
        return MHD_YES;
    }
    if (!*piece_size)
        return routes_serve(server->live, connection, method, path, buffer_text(body));
    if (body->length + *piece_size > BODY_MAX)
        return MHD_NO;
    buffer_add(body, (struct planlatch_text){piece, *piece_size});
    *piece_size = 0;
    return MHD_YES;
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **request,
                           enum MHD_RequestTerminationCode cause) {
    (void)context, (void)connection, (void)cause;
    if (*request)
        buffer_deinit(*request);
    free(TAKE(*request));
}

static void on_timer(uv_timer_t *timer);

static void run(struct server *server) {
    MHD_run(server->http);
    MHD_UNSIGNED_LONG_LONG timeout;
    /* Never 0: libuv would run the timer again without polling in between. */
    if (MHD_get_timeout(server->http, &timeout))
        uv_timer_start(&server->timer, on_timer, timeout ? timeout : 1, 0);
}

static void on_timer(uv_timer_t *timer) {
    run(timer->data);
}

static void on_wake(uv_async_t *wake) {
    run(wake->data);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    run(poll->data);
}

bool server_start(struct server *server, uv_loop_t *loop, const struct listener *listener,
                  struct live *live, struct planlatch_error *error) {
    *server = (struct server){
        .live = live, .poll.data = server, .timer.data = server, .wake.data = server};
    if (!guard_init(&server->guard, error))
        return false;
    server->http = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                                    on_request, server, MHD_OPTION_LISTEN_SOCKET, listener->fd,
                                    MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
                                    MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX,
                                    MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (!server->http)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot start the HTTP server");
    uv_timer_init(loop, &server->timer);
    uv_async_init(loop, &server->wake, on_wake);
    live->streams.run_server = &server->wake;
    uv_poll_init(loop, &server->poll,
                 MHD_get_daemon_info(server->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&server->poll, UV_READABLE, on_ready);
    return true;
}

void server_stop(struct server *server) {
    if (!server->http)
        return;
    streams_end(&server->live->streams);
    uv_close((uv_handle_t *)&server->wake, NULL);
    uv_close((uv_handle_t *)&server->poll, NULL);
    uv_close((uv_handle_t *)&server->timer, NULL);
    MHD_quiesce_daemon(server->http);
    MHD_stop_daemon(TAKE(server->http));
}
