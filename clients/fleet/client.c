#include "client.h"

#include "clients/base/complain.h"
#include "clients/base/services/service_status.h"
#include "clients/base/system/loop.h"
#include "mismatches.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "proto/text.h"
#include "review/reviewer.h"
#include "server/sent_topics.h"
#include "server/server_link.h"
#include "state_files.h"
#include "wire/documents.h"
#include "wire/seal.h"

#include <planlatch/paths.h>
#include <string.h>

#define TICK_MS 1000
#define TIDY_MS 3600000

static const int stop_signals[] = {SIGINT, SIGTERM};

struct client {
    const struct fleet_role *role;
    struct fleet_io *io;
    const char *machine; /* NULL for a reviewer, as is the next */
    json_t *trusted;
    char boot[WIRE_BOOT_LENGTH + 1];
    struct seals seals;
    struct mismatches mismatches;
    struct sent_topics sent;
    bool is_erasing; /* what earlier runs left */
    bool has_posted_sign;
    int64_t chores_due_at;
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
    mismatches_add_findings(&client->mismatches, findings);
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

static char *topic_of(const char *boot, const char *topic) {
    return alloc_format("%s-%s", boot, topic);
}

static json_t *open_message(struct client *client, const struct wire_message *message,
                            struct hash *signer) {
    AUTO_FREE char *topic = topic_of(message->boot, message->topic);
    AUTO_FREE char *subject =
        wire_subject(client->machine ? WIRE_TO : WIRE_FROM, message->machine, topic);
    struct planlatch_error error;
    json_t *body =
        seal_open(&client->seals, subject, buffer_text(&message->sealed), signer, &error);
    if (!client->machine && (body || error.code == PLANLATCH_ERROR_NOT_ALLOWED))
        mismatches_note_trust(&client->mismatches, message, body != NULL);
    else if (!body)
        complain("skipped %s: %s", subject, error.message);
    return body;
}

static void on_message(void *context, const struct wire_message *message) {
    struct client *client = context;
    if (message->kind == WIRE_OTHER_VERSION) {
        mismatches_note_version(&client->mismatches, message, client->machine != NULL);
        return;
    }
    /* A machine reads only what is for this boot. A reviewer has that boot's items already. */
    bool is_own = strcmp(message->boot, client->boot) == 0;
    if (!client->feed.online || is_own != (client->machine != NULL))
        return;
    struct wire_document document = {message->machine, message->boot, message->topic,
                                     .age_ms = message->age_ms};
    json_auto_t *body = document.body =
        message->kind == WIRE_WHOLE ? open_message(client, message, &document.signer) : NULL;
    if (body || message->kind == WIRE_ERASED)
        client->role->on_document(client->io, &document);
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

/* Another boot may be that of a clone which still runs. Its manifest is left, so that reviewers
 * find it at once, and they ask it for the rest. */
static void erase_earlier_runs(struct client *client) {
    const char *topic;
    json_t *parts;
    json_object_foreach (client->sent.parts, topic, parts) {
        const char *dash = strchr(topic, '-');
        if (string_after(topic, client->boot) ||
            (dash && strcmp(dash + 1, WIRE_MANIFEST_TOPIC) != 0))
            server_link_erase(&client->link, client->machine, topic,
                              (size_t)json_integer_value(parts));
        client->is_erasing |= !string_after(topic, client->boot);
    }
}

static void do_chores(struct client *client) {
    client->chores_due_at = deadline_in(client->machine ? MANIFEST_INTERVAL_MS : TIDY_MS);
    if (!client->machine) {
        /* A machine offers a prompt that is up to a day old, for up to a day. */
        state_files_delete_older(REVIEWER_PROMPTS_FOLDER, 3 * WIRE_KEPT_MS);
        return;
    }
    /* The upgrade notice is behind the erasures in the queue. */
    if (server_link_is_sending(&client->link, client->machine, WIRE_UPGRADE_NOTICE_TOPIC))
        return;
    if (client->is_erasing && client->has_posted_sign) {
        sent_topics_keep_only(&client->sent, client->boot);
        client->is_erasing = false;
    }
    AUTO_FREE char *notice = mismatches_upgrade_notice(client->machine, &client->io->boot);
    struct buffer text = {0};
    buffer_add_string(&text, notice);
    server_link_send(&client->link, client->machine, WIRE_UPGRADE_NOTICE_TOPIC, text);
    client->has_posted_sign = true;
}

static void on_tick(uv_timer_t *timer) {
    struct client *client = timer->data;
    client->role->on_tick(client->io);
    if (client->link.is_caught_up && !deadline_left(client->chores_due_at))
        do_chores(client);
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

/* A machine's own address has no boot in it. */
static char *topic_at(const struct client *client, const struct address *machine,
                      const char *topic) {
    return topic_of(client->machine ? client->boot : machine->boot, topic);
}

static void publish_new(struct fleet_io *io, const struct address *machine, const char *name,
                        json_t *document) {
    struct client *client = client_of(io);
    AUTO_FREE char *topic = topic_at(client, machine, name);
    AUTO_FREE char *subject =
        wire_subject(client->machine ? WIRE_FROM : WIRE_TO, machine->name, topic);
    json_auto_t *recipients =
        client->machine ? json_incref(client->trusted) : json_pack("[s]", machine->key.hex);
    struct buffer sealed = {0};
    if (document)
        seal_document(&client->seals, recipients, subject, document, &sealed);
    json_decref(document);
    if (client->machine)
        sent_topics_note(&client->sent, topic, wire_part_count(sealed.length));
    server_link_send(&client->link, machine->name, topic, sealed);
}

static bool is_publishing(struct fleet_io *io, const struct address *machine, const char *name) {
    AUTO_FREE char *topic = topic_at(client_of(io), machine, name);
    return server_link_is_sending(&client_of(io)->link, machine->name, topic);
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
    erase_earlier_runs(client);
    AUTO_FREE char *name = alloc_format("planlatch-fleet-%s", client->role->name);
    client->has_failed = !feed_start(&client->feed, &client->loop, path, name, on_feed, client);
    client->feed.take_reply = on_reply;
    if (!client->has_failed)
        uv_run(&client->loop, UV_RUN_DEFAULT);
    uv_timer_stop(&client->tick);
    feed_stop(&client->feed);
    client->role->stop(client->io);
    server_link_close(&client->link);
    return client->has_failed ? complain_of(&client->feed.error) : EXIT_SUCCESS;
}

static bool open_client(struct client *client, const struct fleet_server *server, const char *path,
                        struct planlatch_error *error) {
    AUTO_FREE char *service = alloc_format("fleet %s", client->role->name);
    if (!service_status_open(&client->status, path, service, error) ||
        !keys_load_boot(path, &client->io->boot, error))
        return false;
    memcpy(client->boot, client->io->boot.hex, WIRE_BOOT_LENGTH);
    struct server_link_listener listener = {client, on_message, on_link_changed};
    return (!client->machine || sent_topics_open(&client->sent, client->machine, error)) &&
           server_link_open(&client->link, &client->loop, server, listener, error);
}

int fleet_client_run(const struct fleet_setup *setup, struct fleet_io *io) {
    struct planlatch_error error;
    AUTO_FREE char *path = planlatch_socket_path(setup->socket, &error);
    AUTO_FREE char *urls = options_public_urls(setup->server->urls);
    struct client client = {.role = setup->role,
                            .io = io,
                            .machine = setup->server->machine,
                            .trusted = setup->trusted,
                            .seals.signer = setup->signer,
                            .mismatches.io = io,
                            .public_urls = urls,
                            .tick.data = &client};
    *io = (struct fleet_io){&client,     &client.feed,     .call_new = call_new, send_new,
                            publish_new, is_publishing,    is_caught_up,         now,
                            tick_within, state_files_read, state_files_write};
    if (!path || !loop_open(&client.loop, &error))
        return complain_of(&error);
    signal(SIGPIPE, SIG_IGN);
    int status = open_client(&client, setup->server, path, &error) ? run_role(&client, path)
                                                                   : complain_of(&error);
    service_status_close(&client.status);
    loop_close(&client.loop);
    sent_topics_deinit(&client.sent);
    mismatches_deinit(&client.mismatches);
    seals_deinit(&client.seals);
    free(client.logged);
    return status;
}
