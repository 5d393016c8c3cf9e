#include "subscription.h"

#include "clients/fleet/wire/wire.h"
#include "disconnect.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <unistd.h>

#define UNREAD_BYTES_MAX (64 << 20) /* twice what the server's flow control lets through */
#define READER_PATIENCE_MS 800

bool subscription_fail(natsConnection *connection, const char *what, natsStatus status,
                       struct planlatch_error *error) {
    /* A missing permission is reported out of band, and the call itself only times out. */
    const char *refusal = NULL;
    bool was_refused =
        connection && natsConnection_GetLastError(connection, &refusal) == NATS_NOT_PERMITTED;
    natsStatus last;
    const char *detail = nats_GetLastError(&last);
    /* The library starts with its own file and line. */
    detail = last == status && detail ? strstr(detail, "): ") : NULL;
    return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "%s: %s", what,
                          was_refused ? refusal
                          : detail    ? detail + 3
                                      : natsStatus_GetText(status));
}

static natsStatus add_stream(jsCtx *jetstream, enum wire_direction direction) {
    AUTO_FREE char *subject = wire_subject(direction, "*", ">");
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = wire_stream(direction);
    config.Subjects = (const char *[]){subject};
    config.SubjectsLen = 1;
    config.MaxMsgsPerSubject = 1;
    config.MaxAge = NS_PER_MS * WIRE_KEPT_MS;
    config.MaxBytes = (int64_t)(direction == WIRE_FROM ? 1024 : 256) << 20;
    config.MaxMsgSize = WIRE_MESSAGE_BYTES;
    config.Replicas = 3;
    jsErrCode code = 0;
    natsStatus status = js_AddStream(NULL, jetstream, &config, NULL, &code);
    if (code == JSStreamReplicasNotSupportedErr) {
        config.Replicas = 1;
        status = js_AddStream(NULL, jetstream, &config, NULL, &code);
    }
    return code == JSStreamNameExistErr ? NATS_OK : status;
}

static bool add_streams(natsConnection *connection, jsCtx *jetstream,
                        struct planlatch_error *error) {
    natsStatus status = add_stream(jetstream, WIRE_FROM);
    if (status == NATS_OK)
        status = add_stream(jetstream, WIRE_TO);
    return status == NATS_OK ||
           subscription_fail(connection,
                             "cannot make the streams; a reviewer makes them as it starts", status,
                             error);
}

static natsStatus add_consumer(struct subscription *subscription, jsCtx *jetstream,
                               const char *machine, jsErrCode *code) {
    enum wire_direction direction = machine ? WIRE_TO : WIRE_FROM;
    AUTO_FREE char *filter = wire_subject(direction, machine ? machine : "*", ">");
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    /* With a name, the filter is in the request's subject, where permissions can limit it. */
    config.Name = strrchr(subscription->inbox, '.') + 1;
    config.FilterSubject = filter;
    config.DeliverSubject = subscription->inbox;
    config.AckPolicy = js_AckNone;
    config.Heartbeat = NS_PER_MS * SUBSCRIPTION_HEARTBEAT_MS;
    config.FlowControl = true;
    config.MemoryStorage = true;
    config.Replicas = 1;
    jsConsumerInfo *info = NULL;
    natsStatus status =
        js_AddConsumer(&info, jetstream, wire_stream(direction), &config, NULL, code);
    if (info) {
        subscription->started_ns = info->Created;
        subscription->has_backlog = info->NumPending || info->Delivered.Consumer;
    }
    jsConsumerInfo_Destroy(info);
    return status;
}

static bool start_consumer(struct subscription *subscription, jsCtx *jetstream, const char *machine,
                           bool doubts_streams, struct planlatch_error *error) {
    if (doubts_streams)
        add_streams(subscription->connection, jetstream, NULL);
    jsErrCode code = 0;
    natsStatus status = add_consumer(subscription, jetstream, machine, &code);
    if (code == JSStreamNotFoundErr) {
        if (!add_streams(subscription->connection, jetstream, error))
            return false;
        status = add_consumer(subscription, jetstream, machine, &code);
    }
    if (code == JSMaximumConsumersLimitErr)
        return planlatch_fail(
            error, PLANLATCH_ERROR_LIMIT,
            "the stream %s is at its limit of consumers, and each %s takes one; raise "
            "the server's default_max_consumers, or the account's max_consumers",
            wire_stream(machine ? WIRE_TO : WIRE_FROM), machine ? "machine" : "reviewer");
    if (status == NATS_NO_RESPONDERS)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE,
                              "the server has no JetStream for this account; start it with -js");
    return status == NATS_OK ||
           subscription_fail(subscription->connection, "cannot read the stream", status, error);
}

bool subscription_open(struct subscription *subscription, const struct fleet_server *server,
                       bool doubts_streams, struct planlatch_error *error) {
    char name[25];
    if (!id_fill_random(name, sizeof name, error))
        return false;
    AUTO_FREE char *prefix = wire_inbox(server->machine);
    subscription->inbox = alloc_format("%s.%s", prefix, name);
    natsStatus status = natsConnection_SubscribeSync(&subscription->messages,
                                                     subscription->connection, subscription->inbox);
    if (status != NATS_OK)
        return subscription_fail(NULL, "cannot connect", status, error);
    natsSubscription_SetPendingLimits(subscription->messages, -1, UNREAD_BYTES_MAX);
    if (natsConnection_GetMaxPayload(subscription->connection) < (int64_t)WIRE_MESSAGE_BYTES)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "the server's max_payload must be 256KB or more");
    jsOptions patience;
    jsOptions_Init(&patience);
    patience.Wait = SERVER_PATIENCE_MS;
    jsCtx *jetstream = NULL;
    natsConnection_JetStream(&jetstream, subscription->connection, &patience);
    bool ok = start_consumer(subscription, alloc_check(jetstream), server->machine, doubts_streams,
                             error);
    jsCtx_Destroy(jetstream);
    return ok;
}

/* libnats 3.4 frees its own subscription for replies as the connection closes, even while the
 * thread that reads is handing it a late one. That thread closes a connection that has been cut. */
void subscription_close(struct subscription *subscription) {
    if (!natsConnection_IsClosed(subscription->connection))
        disconnect_now();
    for (int ms = 0; ms < READER_PATIENCE_MS && !natsConnection_IsClosed(subscription->connection);
         ms++)
        usleep(1000);
    natsConnection_Close(subscription->connection);
}

void subscription_deinit(struct subscription *subscription) {
    subscription_close(subscription); /* first, or the same could happen to `messages` */
    natsSubscription_Destroy(subscription->messages);
    natsConnection_Destroy(subscription->connection);
    free(subscription->inbox);
    *subscription = (struct subscription){0};
}
