/* What agents report of their sessions. */
#include "daemon/inbox/origin.h"
#include "items.h"
#include "proto/items/digest.h"
#include "proto/items/turn.h"
#include "record.h"

/* A checked copy, or NULL. */
static json_t *decode_report(struct fields *params) {
    json_auto_t *report = json_object();
    fields_words(params, "agent");
    fields_words(params, "sessionId");
    if (!session_state_of(params->object))
        fields_fail(params, "state", "must be working, waiting, idle or ended");
    fields_choice(params, "outcome", turn_outcome_names, TURN_OUTCOME_COUNT);
    fields_copy_texts(params,
                      (const char *[]){"state", "message", "activity", "turnId", "outcome", NULL},
                      report);
    if (fields_peek(params->object, "turnId").length > SESSION_SHORT_TEXT_BYTES_MAX)
        fields_fail(params, "turnId", "is longer than 64 bytes");
    int64_t active_at = fields_time(params, "activeAt");
    fields_put_new(report, "activeAt", active_at ? planlatch_time_encode(active_at) : NULL);
    fields_put_flag(report, "canStop", fields_flag(params, "canStop"));
    fields_put_flag(report, "canReopen", fields_flag(params, "canReopen"));
    origin_copy(params, report);
    return params->ok ? TAKE(report) : NULL;
}

/* A session that is first heard of when idle may just have started, and then has no message.
 * Whoever stopped a turn has seen that. */
static bool finishes_turn(const struct session *session, const json_t *report) {
    if (session_state_of(report) != SESSION_IDLE || session->reported == SESSION_IDLE ||
        turn_outcome_of(report) == TURN_STOPPED)
        return false;
    return session->reported || fields_peek(report, "message").length;
}

static bool is_in_turn(const struct session *session) {
    return session->reported && session->reported != SESSION_IDLE;
}

/* Call it before the session takes a new state. */
static void note_root(struct sessions *sessions, struct session *session, struct fields *params,
                      struct moment now) {
    struct planlatch_text root = fields_peek(params->object, "root");
    json_auto_t *host = json_pack("{sO*}", "host", fields_get(params, "host"));
    json_auto_t *digest = root.length ? digest_of(host, root) : NULL;
    snprintf(session->root.text, sizeof session->root.text, "%s",
             digest ? json_string_value(digest) : "");
    if (!digest || (!is_in_turn(session) && session_state_of(params->object) != SESSION_WORKING))
        return;
    for (struct session *other = sessions->table; other; other = other->hh.next) {
        if (other == session || strcmp(other->root.text, session->root.text) != 0)
            continue;
        other->root_shared_at = now.wall;
        if (is_in_turn(other))
            session->root_shared_at = now.wall;
    }
}

bool sessions_shared_root_since(const struct sessions *sessions, const struct item *turn,
                                int64_t time) {
    const struct session *session = session_find_by_origin(sessions, turn->record, turn->via);
    return session && session->root_shared_at > time;
}

static void drop_blocked_prompt(const struct session *session, json_t *record) {
    json_auto_t *digest = session->blocked_digest ? session_prompt_digest(record) : NULL;
    if (digest && json_equal(digest, session->blocked_digest))
        json_object_del(record, "prompt");
}

void sessions_drop_blocked_prompt(struct sessions *sessions, const json_t *outcome,
                                  enum planlatch_via via) {
    struct session *session = session_find_by_origin(sessions, outcome, via);
    if (!session || !fields_peek(outcome, "prompt").data)
        return;
    json_decref(session->blocked_digest);
    session->blocked_digest = session_prompt_digest(outcome);
    json_auto_t *record = session_record(session);
    drop_blocked_prompt(session, record);
    session_store_and_announce(sessions, session, record);
}

json_t *sessions_report(struct sessions *sessions, struct fields *params, enum planlatch_via via,
                        struct session_source source, struct moment now) {
    int64_t since = fields_time(params, "since");
    int64_t stands_in_since = fields_time(params, "standsInSince");
    json_auto_t *report = decode_report(params);
    if (!report)
        return NULL;
    sessions_end_silent(sessions, now);
    struct session *session = session_find_or_add(sessions, report, via);
    enum session_state state = session_state_of(report);
    if (state != SESSION_ENDED && !session->reported && sessions->reported[via] >= SESSIONS_MAX) {
        if (!session->record)
            session_discard(sessions, session);
        fields_refuse(params, PLANLATCH_ERROR_LIMIT,
                      "%d sessions are known on this socket already, which is the limit",
                      SESSIONS_MAX);
        return NULL;
    }

    json_auto_t *record = session_record(session);
    if (state != session->reported)
        json_object_del(record, "message");
    session_put_report(record, report, SESSION_TEXT_BYTES_MAX);
    if (!session_has_room(sessions, session, record)) {
        session_put_report(record, report, SESSION_SHORT_TEXT_BYTES_MAX);
        json_object_del(record, "prompt");
    }
    drop_blocked_prompt(session, record);
    if (finishes_turn(session, report))
        fields_put_new(record, "unseen", json_true());
    session->heard_at = now.steady;
    session->stands_in_since = stands_in_since;
    session->holder = source.holds ? source.reporter : session->holder;
    session->reporter = source.reporter;
    session_put_turn(sessions, session, record, report);
    note_root(sessions, session, params, now);
    session_set_reported(sessions, session, state);
    session_publish(sessions, session, record, since && since < now.wall ? since : now.wall);
    if (via == PLANLATCH_VIA_CONTROL)
        return TAKE(record);

    /* The agent socket reads nothing, so it gets only its own words back. */
    json_t *echo =
        json_pack("{sO sO ss sO sO sO}", "ref", json_object_get(record, "ref"), "id",
                  json_object_get(record, "id"), "via", planlatch_via_name(via), "state",
                  json_object_get(record, "state"), "since", json_object_get(record, "since"),
                  "items", json_object_get(record, "items"));
    session_put_report(echo, report, SESSION_TEXT_BYTES_MAX);
    return echo;
}

/* Codex cannot always tell its pane, and is then known by its folder. */
static bool replaces(const struct session *own, const struct session *stand_in) {
    if (own->stands_in_since || !stand_in->stands_in_since || own->via != stand_in->via)
        return false;
    json_auto_t *record = session_record(own);
    json_auto_t *other = session_record(stand_in);
    const char *place = json_object_get(record, "terminal") ? "terminal" : "cwd";
    for (const char *const *name = (const char *[]){"agent", "host", place, NULL}; *name; name++)
        if (!json_equal(json_object_get(record, *name), json_object_get(other, *name)))
            return false;
    return fields_peek_time(record, "since") >= stand_in->stands_in_since;
}

void *sessions_end_stand_in(struct sessions *sessions, struct planlatch_text ref,
                            struct moment now) {
    struct session *arrived = session_find(sessions, ref);
    if (!arrived || arrived->has_met_stand_ins)
        return NULL;
    arrived->has_met_stand_ins = true;
    /* After a restart, either may be the first to report. */
    for (struct session *other = sessions->table; other; other = other->hh.next) {
        struct session *replaced = replaces(arrived, other)   ? other
                                   : replaces(other, arrived) ? arrived
                                                              : NULL;
        if (replaced) {
            void *reporter = replaced->reporter;
            session_end(sessions, replaced, now);
            return reporter;
        }
    }
    return NULL;
}
