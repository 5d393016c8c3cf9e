#include "server.h"

#include "clients/base/complain.h"
#include "clients/web/access/devices.h"
#include "proto/items/ids.h"

#define CONNECTIONS_MAX 512U
/* A browser sends the cookies of every other server on 127.0.0.1. */
#define HEADER_BYTES_MAX ((size_t)512 << 10)
#define IDLE_SECONDS 30U
#define HEARTBEAT_MS 5000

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
    streams_end_unpaired(&server->services.streams);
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

static void on_devices_changed(uv_fs_event_t *watch, const char *name, int events, int status) {
    (void)name, (void)events, (void)status;
    struct server *server = watch->data;
    streams_end_unpaired(&server->services.streams);
    run(server);
}

bool server_start(struct server *server, uv_loop_t *loop, const struct listener *listener,
                  const char *url, const char *socket, struct events *events,
                  struct planlatch_error *error) {
    *server = (struct server){.services = {.jobs = {.loop = loop, .socket = socket},
                                           .streams = {.loop = loop,
                                                       .events = events,
                                                       .run_server = &server->services.run_server},
                                           .entrance.access.url = url,
                                           .run_server.data = server},
                              .poll.data = server,
                              .devices.data = server,
                              .timer.data = server,
                              .heartbeat.data = server};
    struct entrance *entrance = &server->services.entrance;
    if (!id_fill_random(entrance->access.token, sizeof entrance->access.token, error))
        return false;
    if (!browser_key_load(&entrance->key, listener->port, error))
        complain("%s, so a bookmark will not outlast this run", error->message);
    server->http = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, request_handle, &server->services,
        MHD_OPTION_LISTEN_SOCKET, listener->fd, MHD_OPTION_NOTIFY_COMPLETED, request_on_end, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, strangers_on_connection, &server->services.strangers,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADER_BYTES_MAX, MHD_OPTION_CONNECTION_LIMIT,
        CONNECTIONS_MAX, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (!server->http)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot start the HTTP server");
    uv_async_init(loop, &server->services.run_server, on_wake);
    uv_timer_init(loop, &server->timer);
    uv_timer_init(loop, &server->heartbeat);
    uv_timer_start(&server->heartbeat, on_heartbeat, HEARTBEAT_MS, HEARTBEAT_MS);
    AUTO_FREE char *folder = devices_folder(NULL);
    uv_fs_event_init(loop, &server->devices);
    if (url && folder)
        uv_fs_event_start(&server->devices, on_devices_changed, folder, 0);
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
    uv_close((uv_handle_t *)&server->devices, NULL);
    uv_close((uv_handle_t *)&server->heartbeat, NULL);
    jobs_finish(&server->services.jobs);
    streams_end(&server->services.streams);
    uv_close((uv_handle_t *)&server->services.run_server, NULL);
    MHD_quiesce_daemon(server->http);
    MHD_stop_daemon(TAKE(server->http));
}
