/* What a person does to a session: marks it as seen, stops it, or brings its turn back. */
#include "table.h"

bool sessions_mark_seen(struct sessions *sessions, struct planlatch_text ref, int64_t since) {
    struct session *session = session_find(sessions, ref);
    if (!session)
        return false;
    json_auto_t *record = session_record(session);
    if (fields_peek_time(record, "since") != since || json_object_del(record, "unseen") < 0)
        return false;
    session_store_and_announce(sessions, session, record);
    return true;
}

/* The record of the session that the params name, if its last report has that flag. */
static json_t *require_able(const struct sessions *sessions, struct fields *params,
                            const char *flag, const char *why_not, struct session **session) {
    fields_require(params, "ref");
    *session = session_find(sessions, fields_text(params, "ref"));
    if (!*session) {
        fields_refuse(params, PLANLATCH_ERROR_NOT_FOUND, "no such session is running");
        return NULL;
    }
    json_t *record = session_record(*session);
    if (!fields_is_true(record, flag) || !(*session)->reporter)
        fields_refuse(params, PLANLATCH_ERROR_INVALID_PARAMS, "%s", why_not);
    return record;
}

void *sessions_check_stop(const struct sessions *sessions, struct fields *params) {
    struct planlatch_text turn_id = fields_text(params, "turnId");
    struct session *session;
    json_auto_t *record =
        require_able(sessions, params, "canStop",
                     "this agent can only be stopped in its own terminal", &session);
    if (params->ok &&
        (session->reported == SESSION_IDLE ||
         (turn_id.data && !planlatch_text_equal(turn_id, fields_peek(record, "turnId")))))
        fields_refuse(params, PLANLATCH_ERROR_CONFLICT, "that turn is over already");
    return params->ok ? session->reporter : NULL;
}

void *sessions_check_reopen(const struct sessions *sessions, struct fields *params) {
    struct session *session;
    json_decref(require_able(sessions, params, "canReopen",
                             "this session has no turn to bring back", &session));
    if (params->ok && session->reported != SESSION_IDLE)
        fields_refuse(params, PLANLATCH_ERROR_CONFLICT,
                      "this session is in the middle of a turn. Wait for its end, or stop it");
    return params->ok ? session->reporter : NULL;
}
