/* What agents are doing. */
#include "methods.h"

#include "proto/support/alloc.h"
#include "proto/support/known_agents.h"

json_t *method_session_report(struct call *call) {
    struct peer *peer = call->peer;
    bool holds = fields_boolean(&call->params, "untilHangup");
    struct known_agent agent = known_agent_decode(&call->params);
    if (!call->params.ok)
        return NULL;
    if (peer->socket->via == PLANLATCH_VIA_CONTROL)
        known_agents_add(&agent);
    peer->has_reported = true;
    struct inbox_call asked = call_for_inbox(call);
    struct inbox *inbox = call->service->inbox;
    json_t *result = inbox_report_session(inbox, &asked, (struct session_source){peer, holds});
    struct peer *replaced =
        sessions_end_stand_in(&inbox->sessions, fields_peek(result, "ref"), asked.now);
    if (replaced) {
        AUTO_OUTGOING struct outgoing *notification =
            message_notification("session.replaced", "{}");
        peer_notify(replaced, notification);
    }
    return result;
}

/* Passes a person's request on to the connection that reported the session. */
static json_t *tell_reporter(struct call *call, struct peer *reporter, const char *method) {
    if (!reporter)
        return NULL;
    json_auto_t *params = json_object();
    fields_copy_texts(&call->params, (const char *[]){"ref", "turnId", NULL}, params);
    AUTO_FREE char *text = alloc_json(params);
    AUTO_OUTGOING struct outgoing *notification = message_notification(method, text);
    peer_notify(reporter, notification);
    return json_pack("{sb}", "success", true);
}

json_t *method_session_stop(struct call *call) {
    return tell_reporter(call, sessions_check_stop(&call->service->inbox->sessions, &call->params),
                         "session.stopRequested");
}

json_t *method_session_reopen(struct call *call) {
    return tell_reporter(call,
                         sessions_check_reopen(&call->service->inbox->sessions, &call->params),
                         "session.reopenRequested");
}

/* The message holds a copy of the sessions, as JSON text. */
static json_t *search_sessions(struct call *call) {
    AUTO_SEARCH_QUERY struct search_query query = method_read_search(&call->params);
    filters_add_params(&query.filters, &call->params);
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
    const struct pending_table *pending = &inbox->pending;
    size_t finished = pending->counts[KIND_TURN] - pending->failures;
    size_t waiting = pending->counts[KIND_ANY] - finished + inbox->sessions.waiting_alone;
    return json_pack(
        "{ss si sI sI sI sI sI sI}", "version", PLANLATCH_VERSION, "protocol", PLANLATCH_PROTOCOL,
        "pending", (json_int_t)pending->counts[KIND_PLAN], "waiting", (json_int_t)waiting, "failed",
        (json_int_t)pending->failures, "finished", (json_int_t)finished, "working",
        (json_int_t)inbox->sessions.working, "uiClients", (json_int_t)call->service->ui_count);
}
