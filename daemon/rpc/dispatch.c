#include "dispatch.h"

#include "methods.h"

#define CALL_ID_BYTES_MAX 1024

enum access {
    FOR_AGENTS,
    FOR_CONTROL,
    FOR_REGISTERED,
};

static const struct method {
    const char *name;
    enum access access;
    method_handler *handle;
} methods[] = {
    {"plan.request", FOR_AGENTS, method_plan_request},
    {"plan.cancel", FOR_AGENTS, method_plan_cancel},
    {"plan.confirm", FOR_AGENTS, method_plan_confirm},
    {"prompt.report", FOR_AGENTS, method_prompt_report},
    {"daemon.status", FOR_AGENTS, method_daemon_status},
    {"ui.register", FOR_CONTROL, method_ui_register},
    {"plan.respond", FOR_REGISTERED, method_plan_respond},
    {"plan.list", FOR_CONTROL, method_plan_list},
    {"plan.get", FOR_CONTROL, method_plan_get},
    {"plan.resolve", FOR_CONTROL, method_plan_resolve},
    {"prompt.list", FOR_CONTROL, method_prompt_list},
    {"history.delete", FOR_CONTROL, method_history_delete},
    {"draft.get", FOR_CONTROL, method_draft_get},
    {"draft.save", FOR_CONTROL, method_draft_save},
};

/* Leaves *id NULL where the message has none that a reply could carry. */
static bool check_envelope(const json_t *message, json_t **id, struct planlatch_error *error) {
    json_t *given = json_object_get(message, "id");
    if (json_string_length(given) > CALL_ID_BYTES_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "id is longer than %d bytes",
                              CALL_ID_BYTES_MAX);
    if (json_is_string(given) || json_is_number(given) || json_is_null(given))
        *id = given;

    const char *problem = json_is_array(message) ? "batches are not supported; send one call a line"
                          : !json_is_object(message) ? "a call must be a JSON object"
                          : given && !*id            ? "id must be a string, a number or null"
                          : !planlatch_text_is(fields_peek(message, "jsonrpc"), "2.0")
                              ? "jsonrpc must be \"2.0\""
                          : !fields_peek(message, "method").data ? "method must be a string"
                                                                 : NULL;
    return !problem || planlatch_fail(error, PLANLATCH_ERROR_INVALID_REQUEST, "%s", problem);
}

static bool check_access(const struct method *method, const struct peer *peer,
                         struct planlatch_error *error) {
    if (method->access != FOR_AGENTS && peer->door->via == PLANLATCH_VIA_AGENT)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                              "%s is not allowed on the agent socket; it needs the control socket",
                              method->name);
    if (method->access == FOR_REGISTERED && !peer->client_id)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                              "%s needs ui.register on the same connection first", method->name);
    return true;
}

static json_t *carry_out(struct call *call, const json_t *message, struct planlatch_error *error) {
    struct planlatch_text name = fields_peek(message, "method");
    for (const struct method *method = methods; method < methods + COUNT_OF(methods); method++) {
        if (!planlatch_text_is(name, method->name))
            continue;
        if (!check_access(method, call->peer, error))
            return NULL;
        json_t *given = json_object_get(message, "params");
        json_auto_t *params = given && !json_is_null(given) ? json_incref(given) : json_object();
        call->params = fields_open(params, "", error);
        return call->params.ok ? method->handle(call, error) : NULL;
    }
    planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD, "unknown method \"%.100s\"", name.data);
    return NULL;
}

void dispatch_line(struct peer *peer, char *line, size_t length) {
    struct planlatch_error error;
    struct call call = {.peer = peer, .hub = peer->door->hub, .now = planlatch_time_now()};
    json_auto_t *message = planlatch_message_parse(line, length, &error);
    if (!message || !check_envelope(message, &call.id, &error)) {
        peer_reply_error(peer, call.id, &error);
        return;
    }
    json_auto_t *result = carry_out(&call, message, &error);
    if (!call.id || call.waits)
        return;
    if (result)
        peer_reply(peer, call.id, TAKE(result));
    else
        peer_reply_error(peer, call.id, &error);
}
