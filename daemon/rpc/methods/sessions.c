/* What agents are doing. */
#include "methods.h"

#include "proto/support/known_agents.h"

json_t *method_session_report(struct call *call) {
    struct peer *peer = call->peer;
    bool holds = fields_boolean(&call->params, "untilHangup");
    struct known_agent agent = known_agent_decode(&call->params);
    if (!call->params.ok)
        return NULL;
    if (peer->socket->via == PLANLATCH_VIA_CONTROL)
        known_agents_add(&agent);
    peer->holds_sessions |= holds;
    return sessions_report(&call->service->inbox->sessions, &call->params, peer->socket->via,
                           holds ? peer : NULL, moment_now());
}

/* The message holds a copy of the sessions, as JSON text. */
static json_t *search_sessions(struct call *call) {
    AUTO_SEARCH_QUERY struct search_query query = method_read_search(&call->params);
    if (!call->params.ok)
        return NULL;
    json_t *found = json_array(), *text;
    size_t i;
    json_array_foreach (json_object_get(call->message, "sessions"), i, text) {
        json_auto_t *record = json_loads(json_string_value(text), JSON_ALLOW_NUL, NULL);
        if (search_finds(&query, record, "terminal"))
            json_array_append(found, record);
    }
    return json_pack("{so}", "sessions", found);
}

json_t *method_session_list(struct call *call) {
    sessions_end_silent(&call->service->inbox->sessions, moment_now());
    AUTO_FREE const char **records = sessions_records(&call->service->inbox->sessions);
    if (!fields_get(&call->params, "search")) {
        message_add_array(call_set_reply(call, json_object()), "sessions", records);
        return NULL;
    }
    json_t *copies = json_array();
    for (size_t i = 0; records[i]; i++)
        json_array_append_new(copies, json_string_nocheck(records[i]));
    fields_put_new(call->message, "sessions", copies);
    return call_continue_on_reader(call, search_sessions);
}

json_t *method_session_mark_seen(struct call *call) {
    fields_require(&call->params, "ref");
    fields_require(&call->params, "since");
    struct planlatch_text ref = fields_text(&call->params, "ref");
    int64_t since = fields_time(&call->params, "since");
    if (!call->params.ok)
        return NULL;
    return json_pack("{sb}", "success",
                     sessions_mark_seen(&call->service->inbox->sessions, ref, since));
}

json_t *method_daemon_status(struct call *call) {
    const struct inbox *inbox = call->service->inbox;
    size_t waiting = inbox->pending.counts[KIND_ANY] + inbox->sessions.waiting_alone;
    return json_pack("{ss si sI sI sI}", "version", PLANLATCH_VERSION, "protocol",
                     PLANLATCH_PROTOCOL, "pending", (json_int_t)inbox->pending.counts[KIND_PLAN],
                     "waiting", (json_int_t)waiting, "uiClients",
                     (json_int_t)call->service->ui_count);
}
