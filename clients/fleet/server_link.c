#include "server_link.h"

#include "proto/support/alloc.h"

#define ACKNOWLEDGEMENT_PATIENCE_MS 10000
#define ARRIVALS_PER_TURN 256 /* so that a flood cannot keep the loop from its other work */

static void on_out_of_patience(uv_timer_t *timer);

static bool is_open(const struct server_link *link) {
    return link->subscription.connection && !link->cause_of_closing;
}

/* The receiver notices, and connects again. */
static void hang_up(struct server_link *link, const char *cause) {
    if (!is_open(link))
        return;
    link->cause_of_closing = alloc_format("%s", cause);
    link->is_caught_up = false;
    natsConnection_Close(link->subscription.connection);
}

static void fail_to_send(struct server_link *link, natsStatus status) {
    struct planlatch_error error;
    streams_fail(link->subscription.connection, "cannot send", status, &error);
    hang_up(link, error.message);
}

static void send_what_fits(struct server_link *link) {
    AUTO_BUFFER struct buffer message = {0};
    while (is_open(link)) {
        AUTO_FREE char *subject = outbox_next(&link->outbox, &message);
        if (!subject)
            break;
        natsStatus status = natsConnection_PublishRequest(link->subscription.connection, subject,
                                                          link->subscription.inbox, message.data,
                                                          (int)message.length);
        if (status != NATS_OK)
            fail_to_send(link, status);
    }
    if (link->outbox.unacknowledged && !uv_is_active((uv_handle_t *)&link->patience)) {
        uv_update_time(link->patience.loop);
        uv_timer_start(&link->patience, on_out_of_patience, ACKNOWLEDGEMENT_PATIENCE_MS, 0);
    }
}

static void set_state(struct server_link *link, bool is_caught_up, const char *problem) {
    free(link->problem);
    link->problem = problem && *problem ? alloc_format("%s", problem) : NULL;
    link->is_caught_up = is_caught_up;
    link->listener.changed(link->listener.context);
}

static void lose(struct server_link *link, const char *problem) {
    AUTO_FREE char *own_cause = TAKE(link->cause_of_closing);
    subscription_deinit(&link->subscription);
    outbox_rewind(&link->outbox);
    uv_timer_stop(&link->patience);
    set_state(link, false, own_cause ? own_cause : problem);
}

static void take(struct server_link *link, const struct arrival *arrival) {
    if (arrival->kind == ARRIVAL_CONNECTED) {
        link->subscription = arrival->subscription;
    } else if (arrival->kind == ARRIVAL_LOST) {
        lose(link, arrival->problem);
    } else if (!is_open(link)) {
        return;
    } else if (arrival->kind == ARRIVAL_DOCUMENT) {
        link->listener.take(link->listener.context, &arrival->document, arrival->age_ms);
    } else if (arrival->kind == ARRIVAL_CAUGHT_UP) {
        set_state(link, true, NULL);
    } else {
        outbox_acknowledge(&link->outbox);
        uv_timer_stop(&link->patience);
    }
}

/* Gives whether more may be waiting. */
static bool take_arrivals(struct server_link *link) {
    int count = 0;
    for (struct arrival *arrival;
         count < ARRIVALS_PER_TURN && (arrival = receiver_take(link->receiver)); count++) {
        take(link, arrival);
        arrival_free(arrival);
    }
    send_what_fits(link);
    return count == ARRIVALS_PER_TURN;
}

static void on_wake(uv_async_t *wake) {
    if (take_arrivals(wake->data))
        uv_async_send(wake);
}

static void on_out_of_patience(uv_timer_t *timer) {
    struct server_link *link = timer->data;
    /* It may be this process that was held up. */
    size_t awaited = link->outbox.unacknowledged;
    bool is_busy = take_arrivals(link);
    if (!is_busy && awaited == link->outbox.unacknowledged)
        fail_to_send(link, NATS_TIMEOUT);
}

bool server_link_open(struct server_link *link, uv_loop_t *loop, const struct fleet_server *server,
                      struct server_link_listener listener, struct planlatch_error *error) {
    *link = (struct server_link){
        .server = server, .listener = listener, .wake.data = link, .patience.data = link};
    link->options = streams_options(server, error);
    if (!link->options)
        return false;
    uv_async_init(loop, &link->wake, on_wake);
    uv_timer_init(loop, &link->patience);
    link->receiver = receiver_start(server, link->options, &link->wake);
    return true;
}

void server_link_close(struct server_link *link) {
    if (link->receiver) {
        receiver_stop(link->receiver);
        for (struct arrival *arrival; (arrival = receiver_take(link->receiver));) {
            subscription_deinit(&arrival->subscription);
            arrival_free(arrival);
        }
        receiver_free(link->receiver);
    }
    subscription_deinit(&link->subscription);
    natsOptions_Destroy(link->options);
    outbox_deinit(&link->outbox);
    free(link->problem);
    free(link->cause_of_closing);
    nats_CloseAndWait(1000);
}

static char *subject_of(const struct server_link *link, const char *machine, const char *topic) {
    return wire_subject(link->server->machine ? WIRE_FROM : WIRE_TO, machine, topic);
}

void server_link_send_new(struct server_link *link, const char *machine, const char *topic,
                          json_t *document) {
    AUTO_FREE char *subject = subject_of(link, machine, topic);
    outbox_put(&link->outbox, subject, document);
    json_decref(document);
    send_what_fits(link);
}

bool server_link_is_sending(const struct server_link *link, const char *machine,
                            const char *topic) {
    AUTO_FREE char *subject = subject_of(link, machine, topic);
    return outbox_has(&link->outbox, subject);
}

void server_link_replay(struct server_link *link) {
    hang_up(link, "");
}
