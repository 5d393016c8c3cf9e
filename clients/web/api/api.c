#include "api.h"

#include "api_devices.h"
#include "clients/view/safe_text.h"
#include "items.h"
#include "lists.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <microhttpd.h>
#include <string.h>

struct api_call {
    const char *name;
    api_handler *handle;
};

const struct api_call *api_named(const char *name) {
    static const struct api_call calls[] = {
        {"items", api_items},
        {"matches", api_matches},
        {"prompts", api_prompts},
        {"prompt", api_prompt},
        {"prompt.seen", api_prompt_seen},
        {"session.seen", api_session_seen},
        {"jump", api_jump},
        {"device.used", api_device_used},
        {"open", api_open},
        {"item", api_item},
        {"compare", api_compare},
        {"answer", api_answer},
        {"handBack", api_hand_back},
        {"draft.get", api_draft_get},
        {"draft.save", api_draft_save},
        {"draft.carry", api_draft_carry},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (strcmp(calls[i].name, name) == 0)
            return &calls[i];
    return NULL;
}

const struct api_call *api_pairing(void) {
    static const struct api_call pairing = {"", api_pair};
    return &pairing;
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

static struct api_reply refusal(unsigned status, const char *sentence) {
    return (struct api_reply){.status = status, .text = safe_line(planlatch_text_of(sentence))};
}

struct api_reply api_run(const struct api_call *call, struct daemon_client *daemon,
                         struct planlatch_text body) {
    json_auto_t *params =
        json_loadb(body.data, body.length, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(params))
        return refusal(MHD_HTTP_BAD_REQUEST, "the body must be a JSON object");
    struct planlatch_error error = {0};
    json_auto_t *result = call->handle(daemon, params, &error);
    if (!result)
        return refusal(status_of(&error),
                       error.code ? error.message : "the daemon's reply cannot be read");
    char *secret = call == api_pairing() ? alloc_string(fields_peek(result, "secret")) : NULL;
    json_object_del(result, "secret");
    return (struct api_reply){MHD_HTTP_OK, alloc_check(json_dumps(result, JSON_COMPACT)), secret};
}
