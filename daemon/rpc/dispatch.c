#include "dispatch.h"

#include "daemon/rpc/methods/methods.h"
#include "message.h"
#include "proto/support/known_agents.h"

static const struct method methods[] = {
    {"plan.request", FOR_AGENTS, .as_writer = method_ask},
    {"item.ask", FOR_AGENTS, .as_writer = method_ask},
    {"plan.cancel", FOR_AGENTS, .in_inbox = inbox_cancel},
    {"item.cancel", FOR_AGENTS, .in_inbox = inbox_cancel},
    {"plan.confirm", FOR_AGENTS, .in_inbox = inbox_confirm},
    {"item.confirm", FOR_AGENTS, .in_inbox = inbox_confirm},
    {"item.attach", FOR_AGENTS, .in_inbox = inbox_attach},
    {"prompt.report", FOR_AGENTS, .in_inbox = inbox_report_prompt},
    {"session.report", FOR_AGENTS, .on_loop = method_session_report},
    {"daemon.status", FOR_AGENTS, .on_loop = method_daemon_status},
    {"ui.check", FOR_CONTROL, .on_loop = method_ui_check, .agent_cannot = "act for the person"},
    {"item.mark", FOR_CONTROL, .in_inbox = inbox_mark, .agent_cannot = "mark an item"},
    {"ui.register", FOR_CONTROL, .on_loop = method_ui_register},
    {"plan.respond", FOR_REGISTERED, .as_writer = method_answer, .agent_cannot = "answer"},
    {"item.answer", FOR_REGISTERED, .as_writer = method_answer, .agent_cannot = "answer"},
    {"draft.save", FOR_CONTROL, .in_inbox = inbox_save_draft, .agent_cannot = "save a draft"},
    {"prompt.markSeen", FOR_CONTROL, .in_inbox = inbox_mark_prompts_seen,
     .agent_cannot = "mark prompts as seen"},
    {"session.list", FOR_CONTROL, .on_loop = method_session_list},
    {"session.markSeen", FOR_CONTROL, .on_loop = method_session_mark_seen,
     .agent_cannot = "mark a session as seen"},
    {"session.stop", FOR_CONTROL, .on_loop = method_session_stop, .agent_cannot = "stop an agent"},
    {"session.reopen", FOR_CONTROL, .on_loop = method_session_reopen,
     .agent_cannot = "bring a turn back"},
    {"plan.list", FOR_CONTROL, .on_reader = method_list},
    {"item.list", FOR_CONTROL, .on_reader = method_list},
    {"prompt.list", FOR_CONTROL, .on_reader = method_prompt_list},
    {"prompt.get", FOR_CONTROL, .on_reader = method_prompt_get},
    {"plan.get", FOR_CONTROL, .on_loop = method_get},
    {"item.get", FOR_CONTROL, .on_loop = method_get},
    {"plan.resolve", FOR_CONTROL, .on_reader = method_resolve},
    {"item.resolve", FOR_CONTROL, .on_reader = method_resolve},
    {"work.get", FOR_CONTROL, .on_loop = method_work_get},
    {"draft.get", FOR_CONTROL, .on_reader = method_draft_get},
    {"history.delete", FOR_CONTROL, .on_loop = method_history_delete,
     .agent_cannot = "delete history"},
};

static bool refuse_envelope(const char *problem, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_REQUEST, "%s", problem);
}

static bool check_envelope(const struct parsed_line *line, struct planlatch_error *error) {
    const json_t *message = line->message, *id = json_object_get(message, "id");
    if (json_is_array(message))
        return refuse_envelope("batches are not supported; send one call a line", error);
    if (!json_is_object(message))
        return refuse_envelope("a call must be a JSON object", error);
    if (json_is_string(id) && !line->id)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "id is longer than %d bytes",
                              ID_BYTES_MAX);
    if (id && !line->id)
        return refuse_envelope("id must be a string, a number or null", error);
    if (!fields_is(message, "jsonrpc", "2.0"))
        return refuse_envelope("jsonrpc must be \"2.0\"", error);
    if (!fields_peek(message, "method").data)
        return refuse_envelope("method must be a string", error);
    const json_t *params = json_object_get(message, "params");
    if (params && !json_is_object(params) && !json_is_array(params) && !json_is_null(params))
        return refuse_envelope("params must be an object", error);
    return true;
}

/* An adapter cancels its agent's items, but only a person hands one back. */
static const char *act_of_person(const struct method *method, const json_t *params) {
    bool names_person =
        fields_is_true(params, "handedBack") || json_is_object(json_object_get(params, "by"));
    return method->in_inbox == inbox_cancel && names_person ? "hand an item back"
                                                            : method->agent_cannot;
}

/* A program that connects and then forks into the background is judged as it was last seen. */
static bool check_person(struct peer *peer, const char *act, struct planlatch_error *error) {
    pid_t caller = peer->connection.pid;
    if (!peer->was_person || !known_agents_caller_has_gone(caller))
        peer->was_person = known_agents_check_person(caller, getpid(), act, error);
    return peer->was_person;
}

static bool check_access(const struct method *method, struct peer *peer, const json_t *params,
                         struct planlatch_error *error) {
    if (method->access != FOR_AGENTS && peer->socket->via == PLANLATCH_VIA_AGENT)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                              "%s is not allowed on the agent socket; it needs the control socket",
                              method->name);
    const char *act = act_of_person(method, params);
    if (act && !check_person(peer, act, error))
        return false;
    if (method->access == FOR_REGISTERED && !peer->client_id)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                              "%s needs ui.register on the same connection first", method->name);
    return true;
}

static const struct method *find_method(const json_t *message, struct peer *peer,
                                        struct planlatch_error *error) {
    struct planlatch_text name = fields_peek(message, "method");
    for (const struct method *method = methods; method < methods + COUNT_OF(methods); method++)
        if (planlatch_text_is(name, method->name))
            return check_access(method, peer, json_object_get(message, "params"), error) ? method
                                                                                         : NULL;
    planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD, "unknown method \"%.100s\"", name.data);
    return NULL;
}

static struct peer *peer_of(struct connection *connection) {
    return (struct peer *)connection;
}

static void send_error(struct connection *connection, const char *id,
                       const struct planlatch_error *error) {
    AUTO_OUTGOING struct outgoing *reply = message_error(id, error);
    connection_send(connection, reply);
}

static void on_line(struct connection *connection, char *text, size_t length) {
    struct peer *peer = peer_of(connection);
    struct service *service = peer->socket->service;
    struct planlatch_error error;
    AUTO_PARSED_LINE struct parsed_line line = line_parse(text, length, &error);
    bool is_call = line.message && check_envelope(&line, &error);
    const struct method *method = is_call ? find_method(line.message, peer, &error) : NULL;
    if (method) {
        service->arriving = &line;
        call_start(peer, &line, method);
        service->arriving = NULL;
    } else if (line.id || !is_call) {
        send_error(connection, line.id, &error);
    }
}

static void on_line_refused(struct connection *connection, const struct planlatch_error *error) {
    send_error(connection, NULL, error);
}

static struct connection *on_opened(struct pool *pool) {
    return &peer_new(pool->context)->connection;
}

static void on_written(struct connection *connection, const char *request_id) {
    inbox_mark_delivered(peer_of(connection)->socket->service->inbox, request_id);
}

static void on_closed(struct connection *connection) {
    peer_free(peer_of(connection));
}

const struct connection_handler dispatch_handler = {
    on_opened, on_line, on_line_refused, on_written, on_closed,
};
