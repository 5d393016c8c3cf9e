#include "client.h"

#include "clients/base/complain.h"
#include "clients/base/services/service_status.h"
#include "clients/base/system/loop.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "server/server_link.h"

#include <planlatch/paths.h>
#include <string.h>

#define TICK_MS 1000

static const int stop_signals[] = {SIGINT, SIGTERM};

struct client {
    const struct fleet_role *role;
    struct fleet_io *io;
    uv_loop_t loop;
    struct feed feed;
    struct server_link link;
    struct service_status status;
    char *public_urls, *logged;
    uv_timer_t tick;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    bool has_failed;
};

static void write_status(struct client *client) {
    const char *problem = client->link.problem.message;
    json_auto_t *findings = json_array();
    if (client->link.is_caught_up)
        service_status_add(findings, NULL, "connected to %s", client->public_urls);
    else
        service_status_add(findings, "check the server, and the address, credentials and --ca",
                           "%s: %s", client->public_urls, *problem ? problem : "not connected yet");
    if (client->feed.online)
        client->role->add_findings(client->io, findings);
    else
        service_status_add(findings, "start the daemon", "it has lost the daemon");
    service_status_write(&client->status, findings);
}

static void on_link_changed(void *context) {
    struct client *client = context;
    const char *state = client->link.is_caught_up ? "connected" : client->link.problem.message;
    if (*state && !(client->logged && strcmp(state, client->logged) == 0)) {
        free(client->logged);
        client->logged = alloc_format("%s", state);
        complain("%s: %s", client->public_urls, state);
    }
    if (client->link.is_caught_up)
        client->role->on_caught_up(client->io);
    write_status(client);
}

static void on_document(void *context, const struct wire_document *document) {
    struct client *client = context;
    if (client->feed.online)
        client->role->on_document(client->io, document);
}

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct client *client = context;
    if (event == FEED_FAILED) {
        client->has_failed = true;
        uv_stop(&client->loop);
        return;
    }
    if (event == FEED_OFFLINE)
        complain("the daemon went away; waiting for it");
    if (event == FEED_ONLINE)
        server_link_replay(&client->link);
    client->role->on_feed(client->io, event, notification);
}

static void on_reply(void *context, const json_t *reply) {
    const struct client *client = context;
    if (client->role->on_reply)
        client->role->on_reply(client->io, reply);
}

static void on_tick(uv_timer_t *timer) {
    struct client *client = timer->data;
    client->role->on_tick(client->io);
    write_status(client);
}

static void on_stop_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

static struct client *client_of(const struct fleet_io *io) {
    return io->context;
}

static json_t *call_new(struct fleet_io *io, const char *method, json_t *params,
                        struct planlatch_error *error) {
    return feed_call_new(&client_of(io)->feed, method, params, error);
}

static int64_t send_new(struct fleet_io *io, const char *method, json_t *params,
                        struct planlatch_error *error) {
    return feed_send_new(&client_of(io)->feed, method, params, error);
}

static void publish_new(struct fleet_io *io, const char *machine, const char *topic,
                        json_t *document) {
    server_link_send_new(&client_of(io)->link, machine, topic, document);
}

static bool is_publishing(struct fleet_io *io, const char *machine, const char *topic) {
    return server_link_is_sending(&client_of(io)->link, machine, topic);
}

static bool is_caught_up(struct fleet_io *io) {
    return client_of(io)->link.is_caught_up;
}

static int64_t now(void) {
    return deadline_in(0);
}

static void tick_within(struct fleet_io *io, int64_t ms) {
    uv_timer_t *tick = &client_of(io)->tick;
    if (uv_timer_get_due_in(tick) > (uint64_t)ms)
        uv_timer_start(tick, on_tick, (uint64_t)ms, TICK_MS);
}

/* Gives the exit status. */
static int run_role(struct client *client, const char *path) {
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&client->loop, &client->signals[i]);
        uv_signal_start_oneshot(&client->signals[i], on_stop_signal, stop_signals[i]);
        server_link_hurry_after(stop_signals[i]);
    }
    uv_timer_init(&client->loop, &client->tick);
    uv_timer_start(&client->tick, on_tick, TICK_MS, TICK_MS);
    AUTO_FREE char *name = alloc_format("planlatch-fleet-%s", client->role->name);
    client->has_failed =
        !feed_start(&client->feed, &client->loop, path, name, FEED_WITHOUT_TURNS, on_feed, client);
    client->feed.take_reply = on_reply;
    if (!client->has_failed)
        uv_run(&client->loop, UV_RUN_DEFAULT);
    uv_timer_stop(&client->tick);
    feed_stop(&client->feed);
    client->role->stop(client->io);
    server_link_close(&client->link);
    return client->has_failed ? complain_of(&client->feed.error) : EXIT_SUCCESS;
}

int fleet_client_run(const char *socket, const struct fleet_server *server,
                     const struct fleet_role *role, struct fleet_io *io) {
    struct planlatch_error error;
    AUTO_FREE char *path = planlatch_socket_path(socket, &error);
    AUTO_FREE char *urls = options_public_urls(server->urls);
    struct client client = {.role = role, .io = io, .public_urls = urls, .tick.data = &client};
    *io = (struct fleet_io){&client,      &client.feed, .call_new = call_new,
                            send_new,     publish_new,  is_publishing,
                            is_caught_up, now,          tick_within};
    if (!path || !keys_load_home(path, &io->home, &error) || !loop_open(&client.loop, &error))
        return complain_of(&error);
    signal(SIGPIPE, SIG_IGN);
    struct server_link_listener listener = {&client, on_document, on_link_changed};
    AUTO_FREE char *service = alloc_format("fleet %s", role->name);
    bool is_open = service_status_open(&client.status, path, service, &error) &&
                   server_link_open(&client.link, &client.loop, server, listener, &error);
    int status = is_open ? run_role(&client, path) : complain_of(&error);
    service_status_close(&client.status);
    loop_close(&client.loop);
    free(client.logged);
    return status;
}
