#include "client.h"

#include "clients/base/complain.h"
#include "clients/base/system/loop.h"
#include "proto/support/alloc.h"

#include <planlatch/paths.h>
#include <string.h>

#define TICK_MS 1000
#define LEAVING_MS 1000

int64_t fleet_now(void) {
    return (int64_t)(uv_hrtime() / 1000000);
}

bool fleet_error_may_pass(const struct planlatch_error *error) {
    return error->code == PLANLATCH_ERROR_UNREACHABLE || error->code == PLANLATCH_ERROR_NOT_STORED;
}

static void write_status(struct fleet_client *client) {
    const struct server_link *link = &client->link;
    json_auto_t *findings = json_array();
    if (link->is_caught_up)
        fleet_status_add(findings, NULL, "connected to %s", client->public_urls);
    else
        fleet_status_add(findings, "check the server, and the address, credentials and --ca",
                         "%s: %s", client->public_urls,
                         link->problem ? link->problem : "not connected yet");
    if (client->feed.online)
        client->role->add_findings(client->context, findings);
    else
        fleet_status_add(findings, "start the daemon", "it has lost the daemon");
    fleet_status_write(&client->status, findings);
}

static void on_link_changed(void *context) {
    struct fleet_client *client = context;
    const char *state = client->link.is_caught_up ? "connected" : client->link.problem;
    if (state && !(client->logged && strcmp(state, client->logged) == 0)) {
        free(client->logged);
        client->logged = alloc_format("%s", state);
        complain("%s: %s", client->public_urls, state);
    }
    if (client->link.is_caught_up)
        client->role->on_caught_up(client->context);
    write_status(client);
}

/* What comes while the daemon is away is replayed when it is back. */
static void on_document(void *context, const struct wire_document *document, int64_t age_ms) {
    struct fleet_client *client = context;
    if (client->feed.online && !client->leave_by)
        client->role->on_document(client->context, document, age_ms);
}

static void stop_with(struct fleet_client *client, int exit_status) {
    client->exit_status = exit_status;
    uv_stop(&client->loop);
}

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct fleet_client *client = context;
    if (event == FEED_FAILED) {
        stop_with(client, complain_of(&client->feed.error));
    } else {
        if (event == FEED_OFFLINE)
            complain("the daemon went away; waiting for it");
        if (event == FEED_ONLINE)
            server_link_replay(&client->link);
        client->role->on_feed(client->context, event, notification);
    }
}

static void on_tick(uv_timer_t *timer) {
    struct fleet_client *client = timer->data;
    client->role->on_tick(client->context);
    write_status(client);
}

static void on_leaving(uv_timer_t *timer) {
    struct fleet_client *client = timer->data;
    if (!client->role->take_leave || client->role->take_leave(client->context) ||
        fleet_now() >= client->leave_by)
        stop_with(client, EXIT_SUCCESS);
}

static void on_stop_signal(uv_signal_t *handle, int number) {
    (void)number;
    struct fleet_client *client = handle->data;
    client->leave_by = fleet_now() + LEAVING_MS;
    uv_timer_start(&client->tick, on_leaving, 0, 10);
}

static bool run_loop(struct fleet_client *client, const char *path,
                     const struct fleet_server *server, struct planlatch_error *error) {
    static const int stop_signals[COUNT_OF(client->signals)] = {SIGINT, SIGTERM};
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        client->signals[i].data = client;
        uv_signal_init(&client->loop, &client->signals[i]);
        uv_signal_start_oneshot(&client->signals[i], on_stop_signal, stop_signals[i]);
    }
    client->tick.data = client;
    uv_timer_init(&client->loop, &client->tick);
    uv_timer_start(&client->tick, on_tick, TICK_MS, TICK_MS);

    struct server_link_listener listener = {client, on_document, on_link_changed};
    AUTO_FREE char *name = alloc_format("planlatch-fleet-%s", client->role->name);
    bool ok = server_link_open(&client->link, &client->loop, server, listener, error);
    if (ok) {
        ok = feed_start(&client->feed, &client->loop, path, name, on_feed, client);
        if (ok)
            uv_run(&client->loop, UV_RUN_DEFAULT);
        *error = client->feed.error;
        feed_stop(&client->feed);
    }
    server_link_close(&client->link);
    return ok;
}

int fleet_client_run(struct fleet_client *client, const char *socket,
                     const struct fleet_server *server, const struct fleet_role *role,
                     void *context) {
    struct planlatch_error error;
    AUTO_FREE char *path = planlatch_socket_path(socket, &error);
    AUTO_FREE char *public_urls = streams_public_urls(server->urls);
    *client = (struct fleet_client){.role = role, .context = context, .public_urls = public_urls};
    if (!path || !keys_load_home(path, &client->home, &error) || !loop_open(&client->loop, &error))
        return complain_of(&error);
    if (!fleet_status_open(&client->status, path, role->name, &error) ||
        !run_loop(client, path, server, &error))
        client->exit_status = complain_of(&error);
    fleet_status_close(&client->status);
    loop_close(&client->loop);
    free(client->logged);
    return client->exit_status;
}
