#include "reply.h"

#include "clients/web/access/devices.h"
#include "proto/support/alloc.h"

#include <string.h>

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

static struct MHD_Response *response_of(struct planlatch_text text,
                                        enum MHD_ResponseMemoryMode mode) {
    return alloc_check(MHD_create_response_from_buffer(text.length, (void *)text.data, mode));
}

enum MHD_Result reply_json(struct MHD_Connection *connection, char *text,
                           const char *device_secret) {
    struct MHD_Response *response = response_of(planlatch_text_of(text), MHD_RESPMEM_MUST_FREE);
    if (device_secret) {
        AUTO_FREE char *cookie =
            alloc_format(DEVICE_COOKIE "=%s; " COOKIE_ATTRIBUTES, device_secret);
        MHD_add_response_header(response, "Set-Cookie", cookie);
    }
    return reply_send(connection, MHD_HTTP_OK, "application/json", response);
}

enum MHD_Result reply_deflated_json(struct MHD_Connection *connection, char *bytes, size_t length) {
    struct MHD_Response *response =
        response_of((struct planlatch_text){bytes, length}, MHD_RESPMEM_MUST_FREE);
    MHD_add_response_header(response, "Content-Encoding", "deflate");
    return reply_send(connection, MHD_HTTP_OK, "application/json", response);
}

bool reply_may_be_in(struct MHD_Connection *connection, const char *encoding) {
    const char *taken = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Accept-Encoding");
    return taken && strstr(taken, encoding);
}

const struct asset *asset_at(const char *path) {
    for (const struct asset *asset = assets; path && asset->name; asset++)
        if (strcmp(asset->name, *path ? path : "index.html") == 0)
            return asset;
    return NULL;
}

enum MHD_Result reply_asset(struct MHD_Connection *connection, unsigned status,
                            const struct asset *asset) {
    bool packs = reply_may_be_in(connection, "gzip");
    struct MHD_Response *response =
        response_of(packs ? asset->gzipped : asset->content, MHD_RESPMEM_PERSISTENT);
    if (packs)
        MHD_add_response_header(response, "Content-Encoding", "gzip");
    return reply_send(connection, status, asset->type, response);
}

enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status,
                              const char *sentence) {
    return reply_send(connection, status, "text/plain; charset=utf-8",
                      response_of(planlatch_text_of(sentence), MHD_RESPMEM_PERSISTENT));
}
