/* What agents are doing. */
#include "methods.h"

#include "message.h"
#include "proto/support/known_agents.h"

static struct sessions *sessions_of(const struct call *call) {
    return inbox_sessions(call->service->inbox);
}

enum call_status method_session_report(struct call *call) {
    struct peer *peer = call->peer;
    bool holds = fields_flag(&call->params, "untilHangup") == PLANLATCH_TRUE;
    struct known_agent agent = known_agent_decode(&call->params);
    if (!call->params.ok)
        return CALL_FAILED;
    if (peer->socket->via == PLANLATCH_VIA_CONTROL)
        known_agents_add(&agent);
    peer->holds_sessions |= holds;
    return call_return_new(call, sessions_report(sessions_of(call), call->params.object,
                                                 peer->socket->via, holds ? peer : NULL,
                                                 moment_now(), &call->error));
}

/* The params hold a copy of the sessions, as JSON text. */
static enum call_status search_sessions(struct call *call) {
    AUTO_RECORD_SEARCH struct record_search search = {0};
    search.query = method_read_search(&call->params, &search.filters);
    if (!call->params.ok)
        return CALL_FAILED;
    json_t *found = json_array(), *text;
    size_t i;
    json_array_foreach (json_object_get(call->params.object, "sessions"), i, text) {
        json_auto_t *record = json_loads(json_string_value(text), JSON_ALLOW_NUL, NULL);
        if (record_search_finds(&search, record, "terminal"))
            json_array_append(found, record);
    }
    return call_return_new(call, json_pack("{so}", "sessions", found));
}

enum call_status method_session_list(struct call *call) {
    sessions_end_silent(sessions_of(call), moment_now());
    size_t count;
    AUTO_FREE struct planlatch_text *records = sessions_records(sessions_of(call), &count);
    if (fields_get(&call->params, "search")) {
        json_t *copies = json_array();
        for (size_t i = 0; i < count; i++)
            json_array_append_new(copies, json_stringn_nocheck(records[i].data, records[i].length));
        fields_put_new(json_object_get(call->message, "params"), "sessions", copies);
        return call_continue_on_reader(call, search_sessions);
    }
    json_auto_t *head = json_object();
    call->reply = message_result_with(
        call->id, head, &(struct message_member){"sessions", records, count, true}, 1);
    return CALL_SUCCEEDED;
}

enum call_status method_session_mark_seen(struct call *call) {
    fields_require(&call->params, "ref");
    fields_require(&call->params, "since");
    struct planlatch_text ref = fields_text(&call->params, "ref");
    int64_t since = fields_time(&call->params, "since");
    if (!call->params.ok)
        return CALL_FAILED;
    return call_return_new(
        call, json_pack("{sb}", "success", sessions_mark_seen(sessions_of(call), ref, since)));
}

/* The table of methods has made the check. */
enum call_status method_ui_check(struct call *call) {
    return call_return_new(call, json_object());
}
