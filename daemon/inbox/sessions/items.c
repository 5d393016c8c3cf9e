#include "items.h"

#include "proto/items/members.h"
#include "record.h"

struct session *sessions_add_item(struct sessions *sessions, const struct item *item,
                                  struct moment now) {
    if (!item_text(item, "sessionId").length)
        return NULL;
    struct session *session = session_find_or_add(sessions, item->record, item->via);
    json_auto_t *record = session_record(session);
    if (!session->record)
        session_put_origin(record, item->record, SESSION_TEXT_BYTES_MAX);
    if (!session->record && !session_has_room(sessions, session, record)) {
        session_discard(sessions, session);
        return NULL;
    }
    session->items++;
    int64_t created_at = fields_peek_time(item->record, "createdAt");
    session_publish(sessions, session, record, created_at < now.wall ? created_at : now.wall);
    return session;
}

void sessions_remove_item(struct sessions *sessions, struct session *session, struct moment now) {
    if (!session)
        return;
    json_auto_t *record = session_record(session);
    session->items--;
    session_publish(sessions, session, record, now.wall);
}

/* A conversation that is open in two terminals is two sessions. */
static struct ref conversation_of(const json_t *origin, enum planlatch_via via) {
    json_auto_t *names = members_pick(origin, MEMBER_NAMES_CONVERSATION);
    return session_ref_of(names, via);
}

static const json_t *turn_of(const struct sessions *sessions, const json_t *origin,
                             enum planlatch_via via) {
    if (!json_object_size(sessions->turns))
        return NULL;
    return json_object_get(sessions->turns, conversation_of(origin, via).text);
}

struct planlatch_text sessions_turn_of(const struct sessions *sessions, const json_t *origin,
                                       enum planlatch_via via) {
    return fields_peek(turn_of(sessions, origin, via), "requestId");
}

void session_put_turn(const struct sessions *sessions, const struct session *session,
                      json_t *record, const json_t *origin) {
    const json_t *turn = turn_of(sessions, origin, session->via);
    json_object_del(record, "turnRequestId");
    if (fields_is(turn, "ref", session->ref))
        json_object_set(record, "turnRequestId", json_object_get(turn, "requestId"));
}

void sessions_note_turn(struct sessions *sessions, const struct item *turn, struct moment now) {
    if (!item_text(turn, "sessionId").length || item_text(turn, "subagentId").length)
        return;
    struct ref conversation = conversation_of(turn->record, turn->via),
               ref = session_ref_of(turn->record, turn->via);
    if (!sessions->turns)
        sessions->turns = json_object();
    if (item_state(turn) == PLANLATCH_STATE_PENDING)
        json_object_set_new(sessions->turns, conversation.text,
                            json_pack("{ss ss}", "requestId", item_id(turn).data, "ref", ref.text));
    else
        json_object_del(sessions->turns, conversation.text);
    struct session *session = session_find(sessions, planlatch_text_of(ref.text));
    if (!session)
        return;
    json_auto_t *record = session_record(session);
    session_put_turn(sessions, session, record, turn->record);
    if (item_state(turn) == PLANLATCH_STATE_ANSWERED)
        json_object_del(record, "unseen");
    session_publish(sessions, session, record, now.wall);
}
