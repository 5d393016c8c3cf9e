/* libnats only has calls that block. So a worker connects, and then waits for a message, and the
 * loop does all else. While the loop is busy, the server gets no leave to send more. */
#include "server_link.h"

#include "clients/base/complain.h"
#include "dial.h"
#include "disconnect.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <sodium.h>
#include <string.h>

#define SILENCE_MS (3 * SUBSCRIPTION_HEARTBEAT_MS)
/* With a heartbeat more, a new attempt still starts within 10 s. It outlasts the 5 s that a lookup
 * loses on a name server that is down. */
#define STALL_MS 7000
#define CLOSING_MS 1000
#define RETRY_FIRST_MS 100
#define RETRY_LONGEST_MS 4000
#define MESSAGES_PER_TURN 256 /* so that a flood cannot keep the loop from its other work */
/* A message this much newer than the subscription ends the backlog too. A busy stream may never be
 * read to its very end, and nats-server 2.9 counts a message as pending for ever if it was replaced
 * before its turn came. */
#define BACKLOG_OVERRUN_MS 1000

/* A worker that waits for a message wakes, and the next attempt follows. */
static void hang_up(struct server_link *link, const char *problem) {
    if (!link->attempt.is_open)
        return;
    link->attempt.is_open = link->is_caught_up = false;
    planlatch_fail(&link->problem, PLANLATCH_ERROR_UNREACHABLE, "%s", problem);
    subscription_close(&link->attempt.subscription);
}

static void fail_to_send(struct server_link *link, natsStatus status) {
    struct planlatch_error error;
    subscription_fail(link->attempt.subscription.connection, "cannot send", status, &error);
    hang_up(link, error.message);
}

static int64_t write_patience_ms(const struct server_attempt *attempt) {
    int64_t silent = deadline_left(attempt->heard_at + STALL_MS);
    bool is_owed = attempt->acknowledge_by != DEADLINE_NEVER;
    int64_t unacknowledged = is_owed ? deadline_left(attempt->acknowledge_by) : silent;
    return (silent < unacknowledged ? silent : unacknowledged) + SUBSCRIPTION_HEARTBEAT_MS;
}

/* It holds up the loop while the socket is full. `reply` may be NULL. */
static void publish(struct server_link *link, const char *subject, const char *reply,
                    struct planlatch_text data, int64_t patience_ms) {
    natsConnection *connection = link->attempt.subscription.connection;
    int64_t deadline = deadline_in(patience_ms);
    disconnect_in(patience_ms);
    natsStatus status =
        reply
            ? natsConnection_PublishRequest(connection, subject, reply, data.data, (int)data.length)
            : natsConnection_Publish(connection, subject, data.data, (int)data.length);
    if (status != NATS_OK)
        fail_to_send(link, deadline_left(deadline) ? status : NATS_TIMEOUT);
    disconnect_in(0);
}

static void send_what_fits(struct server_link *link) {
    struct server_attempt *attempt = &link->attempt;
    AUTO_BUFFER struct buffer message = {0};
    /* Each message gets all of it: a write that ends late shows a slow link, not a stall. */
    int64_t patience_ms = write_patience_ms(attempt);
    for (char *subject; attempt->is_open && (subject = outbox_next(&link->outbox, &message));
         free(subject))
        publish(link, subject, attempt->subscription.inbox,
                (struct planlatch_text){message.data, message.length}, patience_ms);
    if (link->outbox.unacknowledged && attempt->acknowledge_by == DEADLINE_NEVER)
        attempt->acknowledge_by = deadline_in(STALL_MS);
}

static void catch_up(struct server_link *link) {
    if (link->is_caught_up || !link->attempt.is_open || link->is_closing)
        return;
    link->is_caught_up = link->attempt.was_caught_up = true;
    link->listener.changed(link->listener.context);
}

static void take_stored(struct server_link *link, natsMsg *message, struct planlatch_text data) {
    struct server_attempt *attempt = &link->attempt;
    jsMsgMetaData *meta = NULL;
    if (natsMsg_GetMetaData(&meta, message) != NATS_OK)
        return;
    bool is_next = meta->Sequence.Consumer == ++attempt->delivered, is_last = !meta->NumPending;
    int64_t age_ms = (attempt->subscription.started_ns - meta->Timestamp) / NS_PER_MS;
    jsMsgMetaData_Destroy(meta);
    if (!is_next) {
        hang_up(link, "a message was lost on the way");
        return;
    }
    struct wire_message document;
    struct planlatch_error error;
    if (!wire_take(&attempt->unfinished, natsMsg_GetSubject(message), data, &document, &error))
        complain("skipped %.200s: %s", natsMsg_GetSubject(message), error.message);
    document.age_ms = age_ms > 0 ? age_ms : 0;
    if (document.kind && !link->is_closing)
        link->listener.take(link->listener.context, &document);
    buffer_deinit(&document.sealed);
    if (is_last || age_ms < -BACKLOG_OVERRUN_MS)
        catch_up(link);
}

static const char *header_of(natsMsg *message, const char *name) {
    const char *value = NULL;
    return natsMsgHeader_Get(message, name, &value) == NATS_OK ? value : NULL;
}

/* A heartbeat, or the server asking whether it may send more. */
static void take_status(struct server_link *link, natsMsg *message, const char *status) {
    const char *asker = natsMsg_GetReply(message), *last = header_of(message, "Nats-Last-Consumer");
    asker = asker ? asker : header_of(message, "Nats-Consumer-Stalled");
    if (strcmp(status, "100") != 0)
        hang_up(link, "the server ended the subscription");
    else if (asker)
        publish(link, asker, NULL, (struct planlatch_text){0}, write_patience_ms(&link->attempt));
    else if (last && strtoull(last, NULL, 10) != link->attempt.delivered)
        hang_up(link, "a message was lost on the way");
    else
        catch_up(link);
}

static void take_acknowledgement(struct server_link *link, struct planlatch_text data) {
    json_auto_t *reply = json_loadb(data.data, data.length, 0, NULL);
    const char *refusal = fields_peek(json_object_get(reply, "error"), "description").data;
    if (refusal || !json_object_get(reply, "seq")) {
        AUTO_FREE char *problem =
            alloc_format("the server stored nothing: %s", refusal ? refusal : "no reason");
        hang_up(link, problem);
    } else {
        outbox_acknowledge(&link->outbox);
        link->attempt.acknowledge_by = DEADLINE_NEVER;
    }
}

static void take_message(struct server_link *link, natsMsg *message) {
    struct planlatch_text data = {natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message)};
    /* A stored message has its own subject. Its headers are its sender's, and mean nothing here. */
    if (strcmp(natsMsg_GetSubject(message), link->attempt.subscription.inbox) != 0)
        take_stored(link, message, data);
    else if (header_of(message, "Status"))
        take_status(link, message, header_of(message, "Status"));
    else
        take_acknowledgement(link, data);
}

static void read_message(struct server_attempt *attempt) {
    natsStatus status =
        natsSubscription_NextMsg(&attempt->message, attempt->subscription.messages, SILENCE_MS);
    attempt->found_no_stream = status == NATS_NO_RESPONDERS;
    attempt->succeeded =
        status == NATS_OK || subscription_fail(attempt->subscription.connection,
                                               "lost the connection", status, &attempt->error);
}

/* Takes the message that the worker waited for, and those that are queued behind it. */
static void take_messages(struct server_link *link) {
    struct server_attempt *attempt = &link->attempt;
    if (attempt->succeeded)
        attempt->heard_at = deadline_in(0);
    for (int count = 1; attempt->is_open && attempt->succeeded; count++) {
        take_message(link, attempt->message);
        natsMsg_Destroy(TAKE(attempt->message));
        int queued = 0;
        natsSubscription_GetPending(attempt->subscription.messages, &queued, NULL);
        /* Heartbeats bring it here in time. It may be this process that was held up, so only an
         * empty queue shows that no acknowledgement came. */
        if (!queued && !deadline_left(attempt->acknowledge_by))
            fail_to_send(link, NATS_TIMEOUT);
        if (!queued || count == MESSAGES_PER_TURN)
            return;
        read_message(attempt);
    }
    hang_up(link, attempt->error.message);
}

static void start_work(struct server_link *link);

static void start_attempt(uv_timer_t *timer) {
    struct server_link *link = timer->data;
    link->attempt =
        (struct server_attempt){.started_at = deadline_in(0), .acknowledge_by = DEADLINE_NEVER};
    link->url_index = (link->url_index + 1) % link->options->url_count;
    start_work(link);
}

static void retry_later(struct server_link *link) {
    const struct server_attempt *attempt = &link->attempt;
    int64_t spent_ms = deadline_in(0) - attempt->started_at;
    /* The other addresses come at once. One that only refuses is not worth a line in the log. */
    if (link->unreached % link->options->url_count) {
        uv_timer_start(&link->timer, start_attempt, 0, 0);
        if (spent_ms > SERVER_PATIENCE_MS / 2)
            link->listener.changed(link->listener.context);
        return;
    }
    /* A machine may lack the right to make streams, and a reviewer will make them anyway. */
    link->doubts_streams = attempt->found_no_stream && !link->server->machine;
    link->retry_ms =
        attempt->was_caught_up && spent_ms > RETRY_LONGEST_MS ? RETRY_FIRST_MS : link->retry_ms * 2;
    link->retry_ms = link->retry_ms < RETRY_LONGEST_MS ? link->retry_ms : RETRY_LONGEST_MS;
    /* A cluster may hand the subscription to a server that is down, and then says nothing. The time
     * that has cost counts as pause. A random part keeps a whole fleet from coming back at once. */
    uint32_t pause_ms = link->retry_ms - spent_ms > RETRY_FIRST_MS
                            ? (uint32_t)(link->retry_ms - spent_ms)
                            : RETRY_FIRST_MS;
    uv_timer_start(&link->timer, start_attempt, pause_ms - randombytes_uniform(pause_ms / 2), 0);
    link->listener.changed(link->listener.context);
}

static void dial_on_worker(uv_work_t *work) {
    struct server_link *link = work->data;
    bool has_others = link->unreached + 1 < link->options->url_count;
    link->attempt.subscription.connection =
        dial(link->options->nats, link->options->urls[link->url_index],
             has_others ? SERVER_PATIENCE_MS : STALL_MS, &link->is_given_up, &link->attempt.error);
    nats_ReleaseThreadMemory();
}

static void subscribe_on_worker(uv_work_t *work) {
    struct server_link *link = work->data;
    link->attempt.succeeded = subscription_open(&link->attempt.subscription, link->server,
                                                link->doubts_streams, &link->attempt.error);
    nats_ReleaseThreadMemory();
}

static void read_on_worker(uv_work_t *work) {
    read_message(&((struct server_link *)work->data)->attempt);
    nats_ReleaseThreadMemory();
}

static void go_on(struct server_link *link) {
    link->is_working = false;
    send_what_fits(link);
    if (link->attempt.is_open) {
        start_work(link);
        return;
    }
    natsMsg_Destroy(TAKE(link->attempt.message));
    subscription_deinit(&link->attempt.subscription);
    wire_forget(&link->attempt.unfinished);
    outbox_rewind(&link->outbox);
    if (!link->is_closing)
        retry_later(link);
}

static void on_subscribed(uv_work_t *work, int status) {
    (void)status;
    struct server_link *link = work->data;
    link->attempt.is_open = link->attempt.succeeded;
    link->attempt.heard_at = deadline_in(0);
    link->problem = link->attempt.error;
    if (!link->attempt.subscription.has_backlog)
        catch_up(link);
    go_on(link);
}

static void on_dialed(uv_work_t *work, int status) {
    (void)status;
    struct server_link *link = work->data;
    struct server_attempt *attempt = &link->attempt;
    link->unreached = attempt->subscription.connection ? 0 : link->unreached + 1;
    if (attempt->subscription.connection && !link->is_given_up) {
        uv_queue_work(link->timer.loop, work, subscribe_on_worker, on_subscribed);
        return;
    }
    link->problem = attempt->error;
    if (link->options->url_count > 1) {
        AUTO_FREE char *url = options_public_urls(link->options->urls[link->url_index]);
        planlatch_fail(&link->problem, attempt->error.code, "%s (%s)", attempt->error.message, url);
    }
    go_on(link);
}

static void on_read(uv_work_t *work, int status) {
    (void)status;
    take_messages(work->data);
    go_on(work->data);
}

static void start_work(struct server_link *link) {
    link->is_working = true;
    if (link->attempt.is_open)
        uv_queue_work(link->timer.loop, &link->work, read_on_worker, on_read);
    else
        uv_queue_work(link->timer.loop, &link->work, dial_on_worker, on_dialed);
}

bool server_link_open(struct server_link *link, uv_loop_t *loop, const struct fleet_server *server,
                      struct server_link_listener listener, struct planlatch_error *error) {
    setenv("UV_THREADPOOL_SIZE", "1", true);
    *link = (struct server_link){.server = server,
                                 .listener = listener,
                                 .retry_ms = RETRY_FIRST_MS / 2,
                                 .work.data = link,
                                 .timer.data = link};
    uv_timer_init(loop, &link->timer);
    if (!disconnect_init(error) || !(link->options = options_load(server, error)))
        return false;
    link->url_index = randombytes_uniform(link->options->url_count); /* spreads a fleet */
    return uv_timer_start(&link->timer, start_attempt, 0, 0) == 0;
}

void server_link_hurry_after(int signal_number) {
    disconnect_after_signal(signal_number, CLOSING_MS);
}

/* Wakes the worker, at whichever step it is. */
static void give_up(struct server_link *link) {
    link->is_given_up = true;
    hang_up(link, "");
    disconnect_now();
}

static void on_closing_due(uv_timer_t *timer) {
    give_up(timer->data);
}

/* libnats stays open: nats_Close would stop its collector, which its other threads may yet use. */
void server_link_close(struct server_link *link) {
    link->is_closing = true;
    uv_timer_start(&link->timer, on_closing_due, CLOSING_MS, CLOSING_MS);
    while (link->is_working) {
        if (!link->outbox.queue)
            give_up(link);
        uv_run(link->timer.loop, UV_RUN_ONCE);
    }
    outbox_deinit(&link->outbox);
}

static char *subject_of(const struct server_link *link, const char *machine, const char *topic) {
    return wire_subject(link->server->machine ? WIRE_FROM : WIRE_TO, machine, topic);
}

void server_link_send(struct server_link *link, const char *machine, const char *topic,
                      struct buffer text) {
    AUTO_FREE char *subject = subject_of(link, machine, topic);
    outbox_put(&link->outbox, subject, text);
    send_what_fits(link);
}

void server_link_erase(struct server_link *link, const char *machine, const char *topic,
                       size_t parts) {
    AUTO_FREE char *subject = subject_of(link, machine, topic);
    outbox_note_parts(&link->outbox, subject, parts);
    server_link_send(link, machine, topic, (struct buffer){0});
}

bool server_link_is_sending(const struct server_link *link, const char *machine,
                            const char *topic) {
    AUTO_FREE char *subject = subject_of(link, machine, topic);
    return outbox_has(&link->outbox, subject);
}

void server_link_replay(struct server_link *link) {
    hang_up(link, "");
}
