#include "reply.h"

#include "proto/support/alloc.h"

static const struct {
    const char *name, *value;
} headers[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types 'none'"},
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

enum MHD_Result reply_text(struct MHD_Connection *connection, unsigned status, const char *type,
                           struct planlatch_text text) {
    return reply_send(
        connection, status, type,
        MHD_create_response_from_buffer(text.length, (void *)text.data, MHD_RESPMEM_PERSISTENT));
}

enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status,
                              const char *sentence) {
    return reply_text(connection, status, "text/plain; charset=utf-8", planlatch_text_of(sentence));
}
