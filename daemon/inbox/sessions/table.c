#include "table.h"

#include "proto/items/digest.h"
#include "proto/items/ids.h"
#include "proto/items/members.h"
#include "proto/support/alloc.h"

struct ref session_ref_of(const json_t *origin, enum planlatch_via via) {
    json_auto_t *key = members_pick(origin, MEMBER_NAMES_SESSION);
    fields_put_new(key, "via", json_string(planlatch_via_name(via)));
    /* A digest leaves the `instance` member out, so that goes in as the content. */
    json_auto_t *digest = digest_of(key, fields_peek(key, "instance"));
    struct ref ref = {0};
    memcpy(ref.text, json_string_value(digest), REF_LENGTH);
    return ref;
}

struct session *session_find(const struct sessions *sessions, struct planlatch_text ref) {
    struct session *session = NULL;
    if (ref.data)
        HASH_FIND(hh, sessions->table, ref.data, ref.length, session);
    return session;
}

struct session *session_find_by_origin(const struct sessions *sessions, const json_t *origin,
                                       enum planlatch_via via) {
    struct ref ref = session_ref_of(origin, via);
    return session_find(sessions, planlatch_text_of(ref.text));
}

struct session *session_find_or_add(struct sessions *sessions, const json_t *origin,
                                    enum planlatch_via via) {
    struct ref ref = session_ref_of(origin, via);
    struct session *session = session_find(sessions, planlatch_text_of(ref.text));
    if (session)
        return session;
    session = alloc_zeroed(1, sizeof *session);
    session->via = via;
    memcpy(session->ref, ref.text, sizeof session->ref);
    HASH_ADD(hh, sessions->table, ref, REF_LENGTH, session);
    return session;
}

void session_discard(struct sessions *sessions, struct session *session) {
    HASH_DELETE(hh, sessions->table, session);
    sessions->bytes[session->via] -= session->bytes;
    json_decref(session->blocked_digest);
    free(session->record);
    free(session);
}

void sessions_deinit(struct sessions *sessions) {
    while (sessions->table)
        session_discard(sessions, sessions->table);
    json_decref(TAKE(sessions->turns));
}

json_t *session_record(const struct session *session) {
    if (!session->record)
        return json_pack("{ss ss% ss}", "ref", session->ref, "id", session->ref,
                         (size_t)ID_SHORT_LENGTH, "via", planlatch_via_name(session->via));
    return alloc_check(json_loads(session->record, JSON_ALLOW_NUL, NULL));
}

bool session_has_room(const struct sessions *sessions, const struct session *session,
                      const json_t *record) {
    size_t others = sessions->bytes[session->via] - session->bytes;
    return others + json_dumpb(record, NULL, 0, JSON_COMPACT) <= SESSIONS_BYTES_MAX;
}

static enum session_state state_of(const struct session *session) {
    if (session->items)
        return SESSION_WAITING;
    return session->reported ? session->reported : SESSION_ENDED;
}

void session_store_and_announce(struct sessions *sessions, struct session *session,
                                const json_t *record) {
    AUTO_FREE char *earlier = session->record;
    session->record = alloc_check(json_dumps(record, JSON_COMPACT | JSON_SORT_KEYS));
    sessions->bytes[session->via] -= session->bytes;
    session->bytes = strlen(session->record);
    sessions->bytes[session->via] += session->bytes;
    if (!earlier || strcmp(earlier, session->record) != 0)
        sessions->announce(sessions->context, session->record);
}

void session_publish(struct sessions *sessions, struct session *session, json_t *record,
                     int64_t since) {
    enum session_state state = state_of(session);
    if (state != session_state_of(record)) {
        fields_put_new(record, "state", json_string(session_state_name(state)));
        fields_put_new(record, "since", planlatch_time_encode(since));
    }
    fields_put_new(record, "items", json_integer((json_int_t)session->items));
    if (state != SESSION_IDLE)
        json_object_del(record, "unseen");
    sessions->waiting_alone -= session->waits_alone;
    session->waits_alone = state == SESSION_WAITING && !session->items;
    sessions->waiting_alone += session->waits_alone;
    sessions->working -= session->is_working;
    session->is_working = state == SESSION_WORKING;
    sessions->working += session->is_working;
    session_store_and_announce(sessions, session, record);
    if (state == SESSION_ENDED)
        session_discard(sessions, session);
}

void session_set_reported(struct sessions *sessions, struct session *session,
                          enum session_state state) {
    sessions->reported[session->via] -= session->reported != SESSION_NONE;
    session->reported = state == SESSION_ENDED ? SESSION_NONE : state;
    sessions->reported[session->via] += session->reported != SESSION_NONE;
    if (!session->reported)
        session->holder = session->reporter = NULL;
}

void session_end(struct sessions *sessions, struct session *session, struct moment now) {
    json_auto_t *record = session_record(session);
    session_set_reported(sessions, session, SESSION_ENDED);
    session_publish(sessions, session, record, now.wall);
}

void sessions_release(struct sessions *sessions, const void *reporter, struct moment now) {
    struct session *session, *next;
    HASH_ITER (hh, sessions->table, session, next) {
        if (session->reporter == reporter)
            session->reporter = NULL;
        if (session->holder == reporter)
            session_end(sessions, session, now);
    }
}

void sessions_end_silent(struct sessions *sessions, struct moment now) {
    struct session *session, *next;
    HASH_ITER (hh, sessions->table, session, next)
        if (session->reported && !session->holder &&
            now.steady - session->heard_at >= SESSION_SILENCE_MS)
            session_end(sessions, session, now);
}

const char **sessions_records(const struct sessions *sessions) {
    const char **records = alloc_zeroed(HASH_COUNT(sessions->table) + 1, sizeof *records);
    size_t count = 0;
    for (const struct session *session = sessions->table; session; session = session->hh.next)
        records[count++] = session->record;
    return records;
}
