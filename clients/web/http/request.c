#include "request.h"

#include "clients/web/access/devices.h"
#include "proto/support/alloc.h"
#include "reply.h"

#include <assert.h>
#include <planlatch/framing.h>
#include <string.h>

/* With its envelope, a body must fit in one line to the daemon. */
#define BODY_MAX (PLANLATCH_LINE_MAX - 1024)
#define STRANGER_BODY_MAX 1024

struct request {
    struct services *services;
    struct MHD_Connection *connection;
    enum way way;
    char *device;       /* the name of the paired device that sent it, or NULL */
    const char *inside; /* the rest of the path, if a secret has admitted it */
    enum {
        REQUEST_READING,
        REQUEST_ON_WORKER,
        REQUEST_REPLYING
    } stage;
    struct buffer body;
    struct job job;
};

static const char *past(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static const char *header_of(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *device_secret(struct MHD_Connection *connection) {
    return MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, DEVICE_COOKIE);
}

static bool is_forwarded(struct MHD_Connection *connection) {
    static const char *const names[] = {"Forwarded",         "Via",
                                        "X-Forwarded-For",   "X-Forwarded-Host",
                                        "X-Forwarded-Proto", "X-Real-IP"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (header_of(connection, names[i]))
            return true;
    return false;
}

static void admit(struct request *request, const char *method, const char *url) {
    struct MHD_Connection *connection = request->connection;
    const struct access *access = &request->services->entrance.access;
    request->way =
        access_way(access, &(struct access_request){method, header_of(connection, "Host"),
                                                    header_of(connection, "Origin"),
                                                    is_forwarded(connection)});
    free(request->device);
    bool may_be_device =
        request->way == WAY_PROXY && past(url, "/paired/") && device_secret(connection);
    request->device = may_be_device ? devices_identify(device_secret(connection)) : NULL;
    request->inside = request->device             ? past(url, "/paired/")
                      : request->way == WAY_LOCAL ? access_past_token(access, url)
                                                  : NULL;
    if (request->inside)
        strangers_admit(&request->services->strangers, connection);
}

static enum MHD_Result refuse(const struct request *request) {
    return reply_refusal(request->connection, MHD_HTTP_FORBIDDEN,
                         request->way == WAY_PROXY
                             ? "this device is not paired"
                             : "open the address that 'planlatch web' prints");
}

static void on_job_finished(void *owner) {
    struct request *request = owner;
    request->stage = REQUEST_REPLYING;
    if (request->job.reply.secret)
        entrance_forgive_guess(&request->services->entrance);
    MHD_resume_connection(request->connection);
    uv_async_send(&request->services->run_server);
}

static enum MHD_Result start_call(struct request *request, const struct api_call *call) {
    request->stage = REQUEST_ON_WORKER;
    request->job = (struct job){.call = call,
                                .body = buffer_text(&request->body),
                                .device = request->device,
                                .may_deflate = request->device &&
                                               reply_may_be_in(request->connection, "deflate"),
                                .finished = on_job_finished,
                                .owner = request};
    MHD_suspend_connection(request->connection);
    jobs_add(&request->services->jobs, &request->job);
    return MHD_YES;
}

static enum MHD_Result finish_call(struct request *request) {
    struct api_reply *reply = &request->job.reply;
    if (reply->status != MHD_HTTP_OK)
        return reply_refusal(request->connection, reply->status, reply->text);
    if (request->job.deflated_length)
        return reply_deflated_json(request->connection, TAKE(reply->text),
                                   request->job.deflated_length);
    return reply_json(request->connection, TAKE(reply->text), reply->secret);
}

static enum MHD_Result serve_inside(struct request *request, bool is_post) {
    const char *name = is_post ? past(request->inside, "api/") : NULL;
    if (name && api_named(name))
        return start_call(request, api_named(name));
    if (name && strcmp(name, "key") == 0 && request->way == WAY_LOCAL)
        return reply_json(request->connection, entrance_key(&request->services->entrance), NULL);
    if (!is_post && strcmp(request->inside, "events") == 0)
        return streams_open(&request->services->streams, request->connection,
                            request->device ? device_secret(request->connection) : NULL);
    if (!is_post && asset_at(request->inside))
        return reply_asset(request->connection, MHD_HTTP_OK, asset_at(request->inside));
    return reply_refusal(request->connection, MHD_HTTP_NOT_FOUND, "there is no such page");
}

static enum MHD_Result serve_post_outside(struct request *request, const char *url) {
    struct entrance *entrance = &request->services->entrance;
    if (request->way == WAY_PROXY && strcmp(url, "/pair") == 0)
        return entrance_allow_guess(entrance)
                   ? start_call(request, api_pairing())
                   : reply_refusal(request->connection, MHD_HTTP_TOO_MANY_REQUESTS,
                                   "too many wrong links were tried; wait a minute");
    char *token = request->way == WAY_LOCAL && strcmp(url, "/sign-in") == 0
                      ? entrance_sign_in(entrance, buffer_text(&request->body))
                      : NULL;
    return token ? reply_json(request->connection, token, NULL) : refuse(request);
}

static enum MHD_Result serve_get_outside(struct request *request, const char *url) {
    if (strcmp(url, "/hello") == 0)
        return reply_json(request->connection,
                          entrance_hello(&request->services->entrance, request->way), NULL);
    if (asset_at(past(url, "/")))
        return reply_asset(request->connection, MHD_HTTP_OK, asset_at(url + 1));
    /* The page then signs in by itself, if this browser has the key. */
    if (request->way == WAY_LOCAL && access_is_stale_page(url))
        return reply_asset(request->connection, MHD_HTTP_FORBIDDEN, asset_at(""));
    return refuse(request);
}

static enum MHD_Result serve(struct request *request, const char *method, const char *url) {
    if (request->stage == REQUEST_REPLYING)
        return finish_call(request);
    bool is_post = strcmp(method, "POST") == 0;
    /* Again, since a device may have been revoked while it was sending. */
    if (is_post && request->device)
        admit(request, method, url);
    if (!is_post && strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return reply_refusal(request->connection, MHD_HTTP_NOT_FOUND, "there is no such page");
    if (request->inside)
        return serve_inside(request, is_post);
    return is_post ? serve_post_outside(request, url) : serve_get_outside(request, url);
}

static size_t body_max(const struct request *request) {
    return request->inside ? BODY_MAX : STRANGER_BODY_MAX;
}

static enum MHD_Result begin(struct request *request, const char *method, const char *url) {
    admit(request, method, url);
    const char *length = header_of(request->connection, "Content-Length");
    bool is_too_long = length && strtoull(length, NULL, 10) > body_max(request);
    if (request->way == WAY_REFUSED || (is_too_long && !request->inside))
        return refuse(request);
    if (is_too_long)
        return reply_refusal(request->connection, MHD_HTTP_CONTENT_TOO_LARGE,
                             "it is larger than 8 MiB");
    return MHD_YES;
}

enum MHD_Result request_handle(void *services, struct MHD_Connection *connection, const char *url,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **own) {
    (void)version;
    struct request *request = *own;
    if (!request) {
        request = *own = alloc_zeroed(1, sizeof *request);
        *request = (struct request){.services = services, .connection = connection};
        return begin(request, method, url);
    }
    if (request->way == WAY_REFUSED || request->body.length + *piece_size > body_max(request))
        return MHD_NO;
    if (!*piece_size)
        return serve(request, method, url);
    buffer_add(&request->body, (struct planlatch_text){piece, *piece_size});
    *piece_size = 0;
    return MHD_YES;
}

void request_on_end(void *context, struct MHD_Connection *connection, void **own,
                    enum MHD_RequestTerminationCode cause) {
    (void)context, (void)connection, (void)cause;
    AUTO_FREE struct request *request = TAKE(*own);
    if (!request)
        return;
    assert(request->stage != REQUEST_ON_WORKER);
    buffer_deinit(&request->body);
    free(request->job.reply.text);
    free(request->job.reply.secret);
    free(request->device);
}
