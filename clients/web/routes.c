#include "routes.h"

#include "api.h"
#include "assets.h"
#include "clients/view/safe_text.h"
#include "reply.h"

#include <string.h>

#define API_PREFIX "api/"

static unsigned status_of(const struct planlatch_error *error) {
    switch (error->code) {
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

static enum MHD_Result serve_call(struct live *live, struct MHD_Connection *connection,
                                  api_handler *handle, struct planlatch_text body) {
    json_auto_t *params =
        json_loadb(body.data, body.length, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(params))
        return reply_refusal(connection, MHD_HTTP_BAD_REQUEST, "the body must be a JSON object");
    struct planlatch_error error = {0};
    json_auto_t *result = handle(live, params, &error);
    if (result)
        return reply_json(connection, result);
    AUTO_FREE char *message = safe_line(
        planlatch_text_of(error.code ? error.message : "the daemon's reply cannot be read"));
    return reply_refusal(connection, status_of(&error), message);
}

enum MHD_Result routes_serve(struct live *live, struct MHD_Connection *connection,
                             const char *method, const char *path, struct planlatch_text body) {
    if (strcmp(method, "POST") == 0 && strncmp(path, API_PREFIX, strlen(API_PREFIX)) == 0) {
        api_handler *handle = api_named(path + strlen(API_PREFIX));
        if (handle)
            return serve_call(live, connection, handle, body);
    } else if (strcmp(method, "GET") == 0) {
        if (strcmp(path, "events") == 0)
            return streams_open(&live->streams, connection, live_snapshot(live));
        for (const struct asset *asset = assets; asset->name; asset++)
            if (strcmp(asset->name, *path ? path : "index.html") == 0)
                return reply_text(connection, MHD_HTTP_OK, asset->type, asset->content);
    }
    return reply_refusal(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
}
