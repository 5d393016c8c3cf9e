#include "routes.h"

#include "clients/web/access/devices.h"
#include "clients/web/api/api.h"
#include "proto/fields.h"
#include "proto/support/deadline.h"
#include "proto/text.h"
#include "reply.h"
#include "stream.h"

#include <string.h>

#define GUESSES_MAX 10
#define GUESSING_PERIOD_MS 60000

static const char *header_of(const struct request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static const char *device_secret(const struct request *request) {
    return MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, DEVICE_COOKIE);
}

static bool is_forwarded(const struct request *request) {
    static const char *const names[] = {"Forwarded",         "Via",
                                        "X-Forwarded-For",   "X-Forwarded-Host",
                                        "X-Forwarded-Proto", "X-Real-IP"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (header_of(request, names[i]))
            return true;
    return false;
}

void routes_admit(struct request *request) {
    const struct access *access = &request->site->access;
    struct access_request headers = {request->method, header_of(request, "Host"),
                                     header_of(request, "Origin"), is_forwarded(request)};
    request->caller = access_caller(access, &headers);
    const char *paired = string_after(request->path, "/paired/");
    bool may_be_device = request->caller == CALLER_PROXY && paired && device_secret(request);
    free(request->device);
    request->device = may_be_device ? devices_identify(device_secret(request)) : NULL;
    request->inside = request->device                   ? paired
                      : request->caller == CALLER_LOCAL ? access_past_token(access, request->path)
                                                        : NULL;
}

enum MHD_Result routes_refuse(const struct request *request) {
    return reply_refusal(request->connection, MHD_HTTP_FORBIDDEN,
                         request->caller == CALLER_PROXY
                             ? "this device is not paired"
                             : "open the address that 'planlatch web' prints");
}

static enum MHD_Result reply_new(const struct request *request, json_t *result) {
    return reply_result_new(request->connection, result, &(struct planlatch_error){0}, false);
}

static const struct asset *asset_at(const char *path) {
    for (const struct asset *asset = assets; path && asset->name; asset++)
        if (strcmp(asset->name, *path ? path : "index.html") == 0)
            return asset;
    return NULL;
}

static enum MHD_Result serve_call(struct request *request, const char *name) {
    struct daemon_client daemon;
    struct planlatch_error error = {0};
    daemon_client_init(&daemon, request->site->socket, request->device);
    json_t *result = api_run(name, &daemon, buffer_text(&request->body), &error);
    daemon_client_deinit(&daemon);
    return reply_result_new(request->connection, result, &error, request->device);
}

static enum MHD_Result serve_inside(struct request *request, bool is_post) {
    const char *name = is_post ? string_after(request->inside, "api/") : NULL;
    if (name && strcmp(name, "key") == 0 && request->caller == CALLER_LOCAL)
        return reply_new(request,
                         json_pack("{so}", "key", browser_key_encode(&request->site->key)));
    if (name)
        return serve_call(request, name);
    if (!is_post && strcmp(request->inside, "events") == 0)
        return reply_send(
            request->connection, MHD_HTTP_OK, "text/event-stream",
            stream_new(request->site->events, request->device ? device_secret(request) : NULL));
    if (!is_post && asset_at(request->inside))
        return reply_asset(request->connection, MHD_HTTP_OK, asset_at(request->inside));
    return reply_refusal(request->connection, MHD_HTTP_NOT_FOUND, "there is no such page");
}

/* Wrong codes have one count for all, since a header that names the sender can be forged. */
static enum MHD_Result serve_pairing(const struct request *request, const char *code) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int guesses;
    static int64_t period_ends_at;
    pthread_mutex_lock(&lock);
    if (deadline_left(period_ends_at) == 0) {
        period_ends_at = deadline_in(GUESSING_PERIOD_MS);
        guesses = 0;
    }
    bool may_try = guesses < GUESSES_MAX;
    struct planlatch_error error = {0};
    AUTO_FREE char *secret = may_try ? devices_pair(code, &error) : NULL;
    guesses += may_try && !secret;
    pthread_mutex_unlock(&lock);
    if (!may_try)
        return reply_refusal(request->connection, MHD_HTTP_TOO_MANY_REQUESTS,
                             "too many wrong links were tried; wait a minute");
    return secret ? reply_paired(request->connection, secret)
                  : reply_result_new(request->connection, NULL, &error, false);
}

static enum MHD_Result serve_post_outside(const struct request *request) {
    json_auto_t *params = json_loads(buffer_text(&request->body).data, 0, NULL);
    if (request->caller == CALLER_PROXY && strcmp(request->path, "/pair") == 0)
        return serve_pairing(request, fields_peek(params, "code").data);
    if (request->caller == CALLER_LOCAL && strcmp(request->path, "/sign-in") == 0 &&
        browser_key_accepts(&request->site->key, fields_peek(params, "proof").data))
        return reply_new(request, json_pack("{ss}", "token", request->site->access.token));
    return routes_refuse(request);
}

static enum MHD_Result serve_get_outside(const struct request *request) {
    bool is_local = request->caller == CALLER_LOCAL;
    if (strcmp(request->path, "/hello") == 0)
        return reply_new(request, json_pack("{ss ss}", "way", is_local ? "local" : "proxy",
                                            "challenge", request->site->key.challenge));
    if (strcmp(request->path, "/hello/events") == 0)
        return reply_send(request->connection, MHD_HTTP_OK, "text/event-stream",
                          stream_new_trial(request->connection));
    if (asset_at(string_after(request->path, "/")))
        return reply_asset(request->connection, MHD_HTTP_OK, asset_at(request->path + 1));
    /* The page then signs in by itself, if this browser has the key. */
    if (is_local && access_is_stale_page(request->path))
        return reply_asset(request->connection, MHD_HTTP_FORBIDDEN, asset_at(""));
    return routes_refuse(request);
}

enum MHD_Result routes_serve(struct request *request) {
    bool is_post = strcmp(request->method, "POST") == 0;
    /* Again, since a device may have been revoked while it was sending. */
    if (is_post && request->device)
        routes_admit(request);
    if (!is_post && strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0)
        return reply_refusal(request->connection, MHD_HTTP_NOT_FOUND, "there is no such page");
    if (request->inside)
        return serve_inside(request, is_post);
    return is_post ? serve_post_outside(request) : serve_get_outside(request);
}
