#include "server.h"

#include "log.h"
#include "net/listener.h"
#include "proto/support/alloc.h"
#include "rpc/dispatch.h"
#include "rpc/peer.h"
#include "upkeep.h"

#include <planlatch/paths.h>
#include <sys/resource.h>

/* Room for every pending plan on a connection of its own, and for the UIs. */
#define CONNECTIONS_MAX (PENDING_ITEMS_MAX + 2000)
#define DESCRIPTORS_RESERVED 64 /* for the loop, and the store's many connections */

struct endpoint {
    struct listener listener;
    struct pool pool;
    struct served_socket served;
};

struct server {
    uv_loop_t loop;
    struct service service;
    struct endpoint endpoints[2]; /* by enum planlatch_via */
    struct upkeep upkeep;
    uv_signal_t signals[2];
};

static bool open_state(struct server *server, const struct options *options,
                       struct planlatch_error *error) {
    AUTO_FREE char *folder =
        options->state_dir ? alloc_format("%s", options->state_dir) : planlatch_state_dir(error);
    if (!folder)
        return false;
    server->service.drops_prompts = options->drops_prompts;
    return service_open(&server->service, &server->loop, folder, options->grace_ms, error);
}

static char *agent_path_of(const struct options *options, const char *control_path) {
    return options->agent_socket ? alloc_format("%s", options->agent_socket)
                                 : alloc_check(planlatch_agent_socket_path(control_path, NULL));
}

static bool open_sockets(struct listener *control, struct listener *agent,
                         const struct options *options, struct planlatch_error *error) {
    control->path = planlatch_socket_path(options->socket, error);
    if (!control->path)
        return false;
    agent->path = agent_path_of(options, control->path);
    if (!supervisor_adopt_sockets(control, agent, error))
        return false;
    if (agent->fd < 0) { /* systemd may have moved the control socket */
        free(agent->path);
        agent->path = agent_path_of(options, control->path);
    }
    /* No lock in the agent socket's folder: a sandbox could take it, and keep the daemon down. */
    return (control->fd >= 0 || listener_bind(control, true, error)) &&
           (agent->fd >= 0 || listener_bind(agent, false, error));
}

/* Each socket gets half of the descriptors, so that neither can use up the other's. */
static size_t connections_per_socket(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    getrlimit(RLIMIT_NOFILE, &limit);
    size_t half =
        limit.rlim_cur > DESCRIPTORS_RESERVED + 2 ? (limit.rlim_cur - DESCRIPTORS_RESERVED) / 2 : 1;
    return half < CONNECTIONS_MAX ? half : CONNECTIONS_MAX;
}

static bool start_endpoint(struct server *server, enum planlatch_via via,
                           struct planlatch_error *error) {
    struct endpoint *endpoint = &server->endpoints[via];
    endpoint->served = (struct served_socket){.service = &server->service, .via = via};
    if (!pool_init(&endpoint->pool, &server->loop, &dispatch_handler, &endpoint->served, error))
        return false;
    endpoint->listener.pool = &endpoint->pool;
    endpoint->listener.connections_max = connections_per_socket();
    endpoint->listener.owner_only = via == PLANLATCH_VIA_CONTROL;
    listener_start(&endpoint->listener, &server->loop);
    return true;
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    supervisor_stopping();
    uv_stop(handle->loop);
}

static bool start(struct server *server, const struct options *options,
                  struct planlatch_error *error) {
    static const int stop_signals[] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
    }
    struct listener *control = &server->endpoints[PLANLATCH_VIA_CONTROL].listener;
    struct listener *agent = &server->endpoints[PLANLATCH_VIA_AGENT].listener;
    *control = *agent = LISTENER_NONE;
    if (!open_state(server, options, error) || !open_sockets(control, agent, options, error) ||
        !start_endpoint(server, PLANLATCH_VIA_CONTROL, error) ||
        !start_endpoint(server, PLANLATCH_VIA_AGENT, error))
        return false;
    server->upkeep =
        (struct upkeep){.service = &server->service, .retention_ms = options->retention_ms};
    upkeep_start(&server->upkeep, &server->loop);
    log_line(LOG_INFO, "listening on %s and %s", control->path, agent->path);
    return true;
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

/* The inbox is not ticked from here on, so the waiters that leave abandon nothing. */
static void stop(struct server *server) {
    for (size_t i = 0; i < COUNT_OF(server->endpoints); i++) {
        pool_close(&server->endpoints[i].pool);
        listener_close(&server->endpoints[i].listener);
    }
    service_stop(&server->service);
    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    service_close(&server->service);
}

bool server_run(const struct options *options, struct planlatch_error *error) {
    struct server server = {0};
    int status = uv_loop_init(&server.loop);
    if (status < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot start: %s",
                              uv_strerror(status));
    bool started = start(&server, options, error);
    if (started)
        uv_run(&server.loop, UV_RUN_DEFAULT);
    stop(&server);
    return started;
}
