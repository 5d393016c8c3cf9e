#include "reply.h"

#include "clients/view/safe_text.h"
#include "clients/web/access/devices.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <zlib.h>

/* 400 days, the longest that browsers allow. */
#define COOKIE_ATTRIBUTES "Path=/; Max-Age=34560000; Secure; HttpOnly; SameSite=Strict"

static const struct {
    const char *name, *value;
} headers[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
     "frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types colour-worker"},
    {"X-Frame-Options", "DENY"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
    {"X-Accel-Buffering", "no"}, /* or nginx holds events back */
};

enum MHD_Result reply_send(struct MHD_Connection *connection, unsigned status, const char *type,
                           struct MHD_Response *response) {
    bool ok = MHD_add_response_header(alloc_check(response), "Content-Type", type);
    for (size_t i = 0; ok && i < COUNT_OF(headers); i++)
        ok = MHD_add_response_header(response, headers[i].name, headers[i].value);
    enum MHD_Result result = ok ? MHD_queue_response(connection, status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

/* `encoding` is NULL for plain bytes. */
static struct MHD_Response *response_of(struct planlatch_text bytes, const char *encoding) {
    struct MHD_Response *response = alloc_check(
        MHD_create_response_from_buffer(bytes.length, (void *)bytes.data, MHD_RESPMEM_MUST_COPY));
    if (encoding)
        MHD_add_response_header(response, "Content-Encoding", encoding);
    return response;
}

static bool accepts(struct MHD_Connection *connection, const char *encoding) {
    const char *taken = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Accept-Encoding");
    return taken && strstr(taken, encoding);
}

static struct MHD_Response *deflated(const char *text) {
    uLong length = compressBound(strlen(text));
    AUTO_FREE char *bytes = alloc_zeroed(length, 1);
    if (compress((Bytef *)bytes, &length, (const Bytef *)text, strlen(text)) != Z_OK)
        abort(); /* out of memory */
    return response_of((struct planlatch_text){bytes, length}, "deflate");
}

static unsigned status_of(const struct planlatch_error *error) {
    switch (error->code) {
    case PLANLATCH_ERROR_NOT_ALLOWED:
        return MHD_HTTP_FORBIDDEN;
    case PLANLATCH_ERROR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case PLANLATCH_ERROR_CONFLICT:
        return MHD_HTTP_CONFLICT;
    case PLANLATCH_ERROR_UNREACHABLE:
    case PLANLATCH_ERROR_NOT_STORED:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_BAD_REQUEST;
    }
}

enum MHD_Result reply_result_new(struct MHD_Connection *connection, json_t *result,
                                 const struct planlatch_error *error, bool may_deflate) {
    if (!result)
        return reply_refusal(connection, status_of(error),
                             error->code ? error->message : "the daemon's reply cannot be read");
    AUTO_FREE char *text = alloc_json(result);
    json_decref(result);
    return reply_send(connection, MHD_HTTP_OK, "application/json",
                      may_deflate && accepts(connection, "deflate")
                          ? deflated(text)
                          : response_of(planlatch_text_of(text), NULL));
}

enum MHD_Result reply_paired(struct MHD_Connection *connection, const char *device_secret) {
    struct MHD_Response *response = response_of(planlatch_text_of("{}"), NULL);
    AUTO_FREE char *cookie = alloc_format(DEVICE_COOKIE "=%s; " COOKIE_ATTRIBUTES, device_secret);
    MHD_add_response_header(response, "Set-Cookie", cookie);
    return reply_send(connection, MHD_HTTP_OK, "application/json", response);
}

enum MHD_Result reply_asset(struct MHD_Connection *connection, unsigned status,
                            const struct asset *asset) {
    return reply_send(connection, status, asset->type,
                      accepts(connection, "gzip") ? response_of(asset->gzipped, "gzip")
                                                  : response_of(asset->content, NULL));
}

enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status,
                              const char *sentence) {
    AUTO_FREE char *safe = safe_line(planlatch_text_of(sentence));
    return reply_send(connection, status, "text/plain; charset=utf-8",
                      response_of(planlatch_text_of(safe), NULL));
}
