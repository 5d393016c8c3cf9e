#include "streams.h"

#include "clients/base/system/file.h"
#include "credentials.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"

#include <string.h>

#define PATIENCE_MS 3000
#define WRITE_PATIENCE_MS 10000
#define URLS_MAX 16
#define NS_PER_MS INT64_C(1000000)

bool streams_fail(natsConnection *connection, const char *what, natsStatus status,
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

char *streams_public_urls(const char *urls) {
    AUTO_FREE char *copy = alloc_format("%s", urls);
    struct buffer out = {0};
    for (char *rest = copy, *url; (url = strtok_r(NULL, ", ", &rest));) {
        const char *scheme_end = strstr(url, "://"), *at = strrchr(url, '@');
        int kept = at && scheme_end && scheme_end < at ? (int)(scheme_end + 3 - url) : 0;
        buffer_add_format(&out, "%s%.*s%s", out.length ? "," : "", kept, url, at ? at + 1 : url);
    }
    return buffer_take(&out);
}

static bool refuse(struct planlatch_error *error, const char *problem) {
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "--server %s", problem);
}

static bool set_servers(natsOptions *options, const char *urls, struct planlatch_error *error) {
    AUTO_FREE char *copy = alloc_format("%s", urls);
    const char *list[URLS_MAX];
    int count = 0;
    for (char *rest = copy, *url; (url = strtok_r(NULL, ", ", &rest));) {
        bool is_secure = strncasecmp(url, "tls://", 6) == 0;
        if (strstr(url, "://") && !is_secure && strncasecmp(url, "nats://", 7) != 0)
            return refuse(error, "takes addresses that start with nats:// or tls://");
        if (count == URLS_MAX)
            return refuse(error, "takes at most 16 addresses");
        /* The library reads tls:// as a wish, and would go on without. */
        if (is_secure)
            natsOptions_SetSecure(options, true);
        list[count++] = url;
    }
    return count ? natsOptions_SetServers(options, list, count) == NATS_OK
                 : refuse(error, "names no address");
}

static bool set_files(natsOptions *options, const struct fleet_server *server,
                      struct planlatch_error *error) {
    if (server->credentials && !credentials_use(options, server->credentials, error))
        return false;
    AUTO_CONTENTS struct file_contents certificates = {0};
    if (server->authority && !file_read(server->authority, 8 << 20, &certificates, error))
        return false;
    if (server->authority &&
        (natsOptions_SetSecure(options, true) != NATS_OK ||
         natsOptions_LoadCATrustedCertificates(options, server->authority) != NATS_OK))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "%s holds no certificate in PEM form", server->authority);
    return true;
}

natsOptions *streams_options(const struct fleet_server *server, struct planlatch_error *error) {
    natsOptions *options = NULL;
    natsOptions_Create(&options);
    AUTO_FREE char *inbox = wire_inbox(server->machine);
    natsOptions_SetCustomInboxPrefix(alloc_check(options), inbox);
    natsOptions_SetName(options, server->machine ? server->machine : "reviewer");
    natsOptions_SetAllowReconnect(options, false); /* each connection starts from a full replay */
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetTimeout(options, PATIENCE_MS);
    natsOptions_SetWriteDeadline(options, WRITE_PATIENCE_MS);
    if (set_servers(options, server->urls, error) && set_files(options, server, error))
        return options;
    natsOptions_Destroy(options);
    return NULL;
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
           streams_fail(connection, "cannot make the streams; a reviewer makes them as it starts",
                        status, error);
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
    config.Heartbeat = NS_PER_MS * STREAMS_HEARTBEAT_MS;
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
    if (status == NATS_NO_RESPONDERS)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE,
                              "the server has no JetStream for this account; start it with -js");
    return status == NATS_OK ||
           streams_fail(subscription->connection, "cannot read the stream", status, error);
}

bool streams_subscribe(struct subscription *subscription, const struct fleet_server *server,
                       natsOptions *options, bool doubts_streams, struct planlatch_error *error) {
    char name[25];
    if (!id_fill_random(name, sizeof name, error))
        return false;
    AUTO_FREE char *prefix = wire_inbox(server->machine);
    subscription->inbox = alloc_format("%s.%s", prefix, name);
    natsStatus status = natsConnection_Connect(&subscription->connection, options);
    if (status == NATS_OK)
        status = natsConnection_SubscribeSync(&subscription->messages, subscription->connection,
                                              subscription->inbox);
    if (status != NATS_OK)
        return streams_fail(NULL, "cannot connect", status, error);
    if (natsConnection_GetMaxPayload(subscription->connection) < (int64_t)WIRE_MESSAGE_BYTES)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "the server's max_payload must be 256KB or more");
    jsOptions patience;
    jsOptions_Init(&patience);
    patience.Wait = PATIENCE_MS;
    jsCtx *jetstream = NULL;
    natsConnection_JetStream(&jetstream, subscription->connection, &patience);
    bool ok = start_consumer(subscription, alloc_check(jetstream), server->machine, doubts_streams,
                             error);
    jsCtx_Destroy(jetstream);
    return ok;
}

void subscription_deinit(struct subscription *subscription) {
    /* First, since libnats 3.4 can crash on a message for a subscription that is being destroyed.
     */
    natsConnection_Close(subscription->connection);
    natsSubscription_Destroy(subscription->messages);
    natsConnection_Destroy(subscription->connection);
    free(subscription->inbox);
    *subscription = (struct subscription){0};
}
