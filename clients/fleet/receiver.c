#include "receiver.h"

#include "clients/base/complain.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <sodium.h>
#include <string.h>
#include <utlist.h>

#define SILENCE_MS (3 * STREAMS_HEARTBEAT_MS)
#define QUEUED_BYTES_MAX ((size_t)32 << 20)
#define RETRY_FIRST_MS 100
#define RETRY_LONGEST_MS 4000
#define NS_PER_MS INT64_C(1000000)

/* A busy stream may never be read to its very end. */
#define BACKLOG_OVERRUN_NS (5000 * NS_PER_MS)

struct receiver {
    const struct fleet_server *server;
    natsOptions *options;
    uv_async_t *wake;
    uv_thread_t thread;

    uv_mutex_t lock;   /* over the rest */
    uv_cond_t changed; /* it is to stop, or there is room again */
    bool is_stopping;
    natsConnection *open_connection;
    struct arrival *arrivals;
    size_t queued_bytes;
};

/* One subscription, as it is read. */
struct reading {
    struct receiver *receiver;
    struct subscription subscription;
    struct wire_unfinished *unfinished;
    uint64_t delivered;
    bool is_caught_up, found_no_stream;
    struct planlatch_error error;
};

static void hand_over(struct receiver *receiver, struct arrival given) {
    struct arrival *arrival = alloc_zeroed(1, sizeof *arrival);
    *arrival = given;
    uv_mutex_lock(&receiver->lock);
    /* Meanwhile the server gets no leave to send more. */
    while (receiver->queued_bytes > QUEUED_BYTES_MAX && !receiver->is_stopping)
        uv_cond_wait(&receiver->changed, &receiver->lock);
    receiver->queued_bytes += arrival->document.bytes;
    DL_APPEND(receiver->arrivals, arrival);
    uv_mutex_unlock(&receiver->lock);
    uv_async_send(receiver->wake);
}

static void catch_up(struct reading *reading) {
    if (!reading->is_caught_up)
        hand_over(reading->receiver, (struct arrival){.kind = ARRIVAL_CAUGHT_UP});
    reading->is_caught_up = true;
}

static bool give_up(struct reading *reading, const char *cause) {
    return planlatch_fail(&reading->error, PLANLATCH_ERROR_UNREACHABLE, "%s", cause);
}

static const char *header_of(natsMsg *message, const char *name) {
    const char *value = NULL;
    return natsMsgHeader_Get(message, name, &value) == NATS_OK ? value : NULL;
}

static bool take_stored(struct reading *reading, natsMsg *message, struct planlatch_text data) {
    jsMsgMetaData *meta = NULL;
    if (natsMsg_GetMetaData(&meta, message) != NATS_OK)
        return true;
    bool is_next = meta->Sequence.Consumer == ++reading->delivered, is_last = !meta->NumPending;
    int64_t age_ns = reading->subscription.started_ns - meta->Timestamp;
    jsMsgMetaData_Destroy(meta);
    if (!is_next)
        return give_up(reading, "a message was lost on the way");

    struct arrival arrival = {ARRIVAL_DOCUMENT, .age_ms = age_ns > 0 ? age_ns / NS_PER_MS : 0};
    struct planlatch_error error;
    if (!wire_take(&reading->unfinished, natsMsg_GetSubject(message), data, &arrival.document,
                   &error))
        complain("skipped %.200s: %s", natsMsg_GetSubject(message), error.message);
    if (arrival.document.body)
        hand_over(reading->receiver, arrival);
    if (is_last || age_ns < -BACKLOG_OVERRUN_NS)
        catch_up(reading);
    return true;
}

/* A heartbeat, or the server asking whether it may send more. */
static bool take_status(struct reading *reading, natsMsg *message, const char *status) {
    if (strcmp(status, "100") != 0)
        return give_up(reading, "the server ended the subscription");
    const char *asker = natsMsg_GetReply(message);
    asker = asker ? asker : header_of(message, "Nats-Consumer-Stalled");
    if (asker) {
        natsConnection_Publish(reading->subscription.connection, asker, NULL, 0);
        return true;
    }
    const char *last = header_of(message, "Nats-Last-Consumer");
    if (last && strtoull(last, NULL, 10) != reading->delivered)
        return give_up(reading, "a message was lost on the way");
    catch_up(reading);
    return true;
}

static bool take_acknowledgement(struct reading *reading, struct planlatch_text data) {
    json_auto_t *reply = json_loadb(data.data, data.length, 0, NULL);
    const char *refusal = fields_peek(json_object_get(reply, "error"), "description").data;
    if (refusal || !json_object_get(reply, "seq"))
        return planlatch_fail(&reading->error, PLANLATCH_ERROR_NOT_STORED,
                              "the server stored nothing: %s", refusal ? refusal : "no reason");
    hand_over(reading->receiver, (struct arrival){.kind = ARRIVAL_ACKNOWLEDGED});
    return true;
}

static bool read_next(struct reading *reading) {
    natsMsg *message = NULL;
    natsStatus result =
        natsSubscription_NextMsg(&message, reading->subscription.messages, SILENCE_MS);
    reading->found_no_stream = result == NATS_NO_RESPONDERS;
    if (result != NATS_OK)
        return streams_fail(reading->subscription.connection, "lost the connection", result,
                            &reading->error);
    struct planlatch_text data = {natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message)};
    /* A stored message has its own subject. Its headers are its sender's, and mean nothing here. */
    bool is_stored = strcmp(natsMsg_GetSubject(message), reading->subscription.inbox) != 0;
    const char *status = is_stored ? NULL : header_of(message, "Status");
    bool ok = is_stored ? take_stored(reading, message, data)
              : status  ? take_status(reading, message, status)
                        : take_acknowledgement(reading, data);
    natsMsg_Destroy(message);
    return ok;
}

/* Gives false once the receiver is to stop. */
static bool set_open_connection(struct receiver *receiver, natsConnection *connection) {
    uv_mutex_lock(&receiver->lock);
    receiver->open_connection = connection;
    bool goes_on = !receiver->is_stopping;
    uv_mutex_unlock(&receiver->lock);
    return goes_on;
}

static void read_until_lost(struct reading *reading) {
    struct receiver *receiver = reading->receiver;
    hand_over(receiver, (struct arrival){ARRIVAL_CONNECTED, .subscription = reading->subscription});
    if (!reading->subscription.has_backlog)
        catch_up(reading);
    for (bool ok = set_open_connection(receiver, reading->subscription.connection); ok;)
        ok = read_next(reading);
    set_open_connection(receiver, NULL);
    natsConnection_Close(reading->subscription.connection);
    wire_forget(&reading->unfinished);
}

/* For part of the time, so that a whole fleet does not come back at once. */
static bool pause_unless_stopped(struct receiver *receiver, uint32_t ms) {
    uv_mutex_lock(&receiver->lock);
    if (!receiver->is_stopping)
        uv_cond_timedwait(&receiver->changed, &receiver->lock,
                          (uint64_t)NS_PER_MS * (ms - randombytes_uniform(ms / 2)));
    bool goes_on = !receiver->is_stopping;
    uv_mutex_unlock(&receiver->lock);
    return goes_on;
}

static void run(void *context) {
    struct receiver *receiver = context;
    uint32_t retry_ms = RETRY_FIRST_MS / 2, pause_ms;
    bool doubts_streams = false;
    do {
        struct reading reading = {.receiver = receiver};
        uint64_t started = uv_hrtime();
        if (streams_subscribe(&reading.subscription, receiver->server, receiver->options,
                              doubts_streams, &reading.error))
            read_until_lost(&reading);
        else
            subscription_deinit(&reading.subscription);
        hand_over(receiver, (struct arrival){ARRIVAL_LOST,
                                             .problem = alloc_format("%s", reading.error.message)});
        /* A machine may lack the right to make streams, and a reviewer will make them anyway. */
        doubts_streams = reading.found_no_stream && !receiver->server->machine;
        uint64_t spent_ms = (uv_hrtime() - started) / NS_PER_MS;
        retry_ms =
            reading.is_caught_up && spent_ms > RETRY_LONGEST_MS ? RETRY_FIRST_MS : retry_ms * 2;
        retry_ms = retry_ms < RETRY_LONGEST_MS ? retry_ms : RETRY_LONGEST_MS;
        /* A cluster may hand the subscription to a server that is down, and then says nothing. The
         * time that has cost counts as pause. */
        pause_ms =
            spent_ms + RETRY_FIRST_MS < retry_ms ? retry_ms - (uint32_t)spent_ms : RETRY_FIRST_MS;
    } while (pause_unless_stopped(receiver, pause_ms));
    nats_ReleaseThreadMemory();
}

struct receiver *receiver_start(const struct fleet_server *server, natsOptions *options,
                                uv_async_t *wake) {
    struct receiver *receiver = alloc_zeroed(1, sizeof *receiver);
    *receiver = (struct receiver){.server = server, .options = options, .wake = wake};
    if (uv_mutex_init(&receiver->lock) || uv_cond_init(&receiver->changed) ||
        uv_thread_create(&receiver->thread, run, receiver))
        abort();
    return receiver;
}

struct arrival *receiver_take(struct receiver *receiver) {
    uv_mutex_lock(&receiver->lock);
    struct arrival *arrival = receiver->arrivals;
    if (arrival) {
        DL_DELETE(receiver->arrivals, arrival);
        if (receiver->queued_bytes > QUEUED_BYTES_MAX)
            uv_cond_signal(&receiver->changed);
        receiver->queued_bytes -= arrival->document.bytes;
    }
    uv_mutex_unlock(&receiver->lock);
    return arrival;
}

void arrival_free(struct arrival *arrival) {
    json_decref(arrival->document.body);
    free(arrival->problem);
    free(arrival);
}

void receiver_stop(struct receiver *receiver) {
    uv_mutex_lock(&receiver->lock);
    receiver->is_stopping = true;
    natsConnection_Close(receiver->open_connection);
    uv_cond_signal(&receiver->changed);
    uv_mutex_unlock(&receiver->lock);
    uv_thread_join(&receiver->thread);
}

void receiver_free(struct receiver *receiver) {
    uv_cond_destroy(&receiver->changed);
    uv_mutex_destroy(&receiver->lock);
    free(receiver);
}
