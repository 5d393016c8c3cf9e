#include "sessions.h"

#include "origin.h"
#include "proto/items/digest.h"
#include "proto/items/ids.h"
#include "proto/items/members.h"
#include "proto/items/turn.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <uthash.h>

#define REF_LENGTH 32
#define CUT_MARK " …"

/* A session's name in the protocol. */
struct ref {
    char text[REF_LENGTH + 1];
};

struct session {
    char ref[REF_LENGTH + 1];
    enum planlatch_via via;
    enum session_state reported; /* NONE while only its items speak for it */
    size_t items;
    bool waits_alone, is_working;
    const void *holder;
    void *reporter; /* of the last report, while that is connected */
    int64_t heard_at;
    int64_t stands_in_since; /* 0 unless it stands in for an agent that is starting */
    bool has_met_stand_ins;
    char *record;           /* as JSON text; NULL until it is first published */
    size_t bytes;           /* of the record */
    json_t *blocked_digest; /* of the last prompt that a hook ended, or NULL */
    struct ref root;        /* stands for its host and its repository's folder; may be empty */
    int64_t root_shared_at; /* when another session with that root was last seen at work */
    UT_hash_handle hh;
};

static struct ref ref_of(const json_t *origin, enum planlatch_via via) {
    json_auto_t *key = members_pick(origin, MEMBER_NAMES_SESSION);
    fields_put_new(key, "via", json_string(planlatch_via_name(via)));
    /* A digest leaves the `instance` member out, so that goes in as the content. */
    json_auto_t *digest = digest_of(key, fields_peek(key, "instance"));
    struct ref ref = {0};
    memcpy(ref.text, json_string_value(digest), REF_LENGTH);
    return ref;
}

/* A conversation that is open in two terminals is two sessions. */
static struct ref conversation_of(const json_t *origin, enum planlatch_via via) {
    json_auto_t *names = members_pick(origin, MEMBER_NAMES_CONVERSATION);
    return ref_of(names, via);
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

static struct session *find(const struct sessions *sessions, struct planlatch_text ref) {
    struct session *session = NULL;
    if (ref.data)
        HASH_FIND(hh, sessions->table, ref.data, ref.length, session);
    return session;
}

static struct session *find_or_add(struct sessions *sessions, const json_t *origin,
                                   enum planlatch_via via) {
    struct ref ref = ref_of(origin, via);
    struct session *session = find(sessions, planlatch_text_of(ref.text));
    if (session)
        return session;
    session = alloc_zeroed(1, sizeof *session);
    session->via = via;
    memcpy(session->ref, ref.text, sizeof session->ref);
    HASH_ADD(hh, sessions->table, ref, REF_LENGTH, session);
    return session;
}

static void discard(struct sessions *sessions, struct session *session) {
    HASH_DELETE(hh, sessions->table, session);
    sessions->bytes[session->via] -= session->bytes;
    json_decref(session->blocked_digest);
    free(session->record);
    free(session);
}

void sessions_deinit(struct sessions *sessions) {
    while (sessions->table)
        discard(sessions, sessions->table);
    json_decref(TAKE(sessions->turns));
}

static json_t *record_of(const struct session *session) {
    if (!session->record)
        return json_pack("{ss ss% ss}", "ref", session->ref, "id", session->ref,
                         (size_t)ID_SHORT_LENGTH, "via", planlatch_via_name(session->via));
    return alloc_check(json_loads(session->record, JSON_ALLOW_NUL, NULL));
}

/* Whether the record fits in place of the session's last. */
static bool has_room(const struct sessions *sessions, const struct session *session,
                     const json_t *record) {
    size_t others = sessions->bytes[session->via] - session->bytes;
    return others + json_dumpb(record, NULL, 0, JSON_COMPACT) <= SESSIONS_BYTES_MAX;
}

/* Every UI gets every session, so long texts are cut. NULL for an absent one. */
static json_t *cut_member(const json_t *from, const char *name, size_t bytes_max) {
    struct planlatch_text text = fields_peek(from, name);
    if (text.length <= bytes_max)
        return planlatch_text_encode(text);
    text = text_cut(text, bytes_max - strlen(CUT_MARK));
    return json_pack("s%+", text.data, text.length, CUT_MARK);
}

/* Of the prompt as a session would keep it. NULL if there is none. */
static json_t *prompt_digest(const json_t *from) {
    json_auto_t *prompt = cut_member(from, "prompt", SESSION_TEXT_BYTES_MAX);
    return prompt ? digest_of_text(planlatch_text_of_json(prompt)) : NULL;
}

static void drop_blocked_prompt(const struct session *session, json_t *record) {
    json_auto_t *digest = session->blocked_digest ? prompt_digest(record) : NULL;
    if (digest && json_equal(digest, session->blocked_digest))
        json_object_del(record, "prompt");
}

static void put_origin(json_t *record, const json_t *origin, size_t bytes_max) {
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_OF_SESSION, &i));)
        fields_put_new(record, name, cut_member(origin, name, bytes_max));
    json_t *given = json_object_get(origin, "terminal"), *terminal = json_copy(given), *value;
    json_object_foreach (given, name, value)
        fields_put_new(terminal, name, cut_member(given, name, bytes_max));
    fields_put_new(record, "terminal", terminal);
    fields_put_new(record, "imported", json_incref(json_object_get(origin, "imported")));
}

/* Each report replaces all of these. */
static const char *const of_last_report[] = {"activity", "activeAt",  "turnId", "outcome",
                                             "canStop",  "canReopen", NULL};

static void put_report(json_t *record, const json_t *report, size_t bytes_max) {
    put_origin(record, report, bytes_max);
    fields_put_new(record, "message", cut_member(report, "message", bytes_max));
    fields_put_new(record, "prompt", cut_member(report, "prompt", bytes_max));
    for (const char *const *name = of_last_report; *name; name++) {
        json_t *value = json_object_get(report, *name);
        json_object_del(record, *name);
        fields_put_new(record, *name,
                       json_is_string(value) ? cut_member(report, *name, bytes_max) : value);
    }
}

static enum session_state state_of(const struct session *session) {
    if (session->items)
        return SESSION_WAITING;
    return session->reported ? session->reported : SESSION_ENDED;
}

static void store_and_announce(struct sessions *sessions, struct session *session,
                               const json_t *record) {
    AUTO_FREE char *earlier = session->record;
    session->record = alloc_check(json_dumps(record, JSON_COMPACT | JSON_SORT_KEYS));
    sessions->bytes[session->via] -= session->bytes;
    session->bytes = strlen(session->record);
    sessions->bytes[session->via] += session->bytes;
    if (!earlier || strcmp(earlier, session->record) != 0)
        sessions->announce(sessions->context, session->record);
}

/* Brings the record up to date. `since` counts if its state changes. An ended session is freed. */
static void publish(struct sessions *sessions, struct session *session, json_t *record,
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
    store_and_announce(sessions, session, record);
    if (state == SESSION_ENDED)
        discard(sessions, session);
}

static void set_reported(struct sessions *sessions, struct session *session,
                         enum session_state state) {
    sessions->reported[session->via] -= session->reported != SESSION_NONE;
    session->reported = state == SESSION_ENDED ? SESSION_NONE : state;
    sessions->reported[session->via] += session->reported != SESSION_NONE;
    if (!session->reported)
        session->holder = session->reporter = NULL;
}

static void end(struct sessions *sessions, struct session *session, struct moment now) {
    json_auto_t *record = record_of(session);
    set_reported(sessions, session, SESSION_ENDED);
    publish(sessions, session, record, now.wall);
}

void sessions_release(struct sessions *sessions, const void *reporter, struct moment now) {
    struct session *session, *next;
    HASH_ITER (hh, sessions->table, session, next) {
        if (session->reporter == reporter)
            session->reporter = NULL;
        if (session->holder == reporter)
            end(sessions, session, now);
    }
}

void sessions_end_silent(struct sessions *sessions, struct moment now) {
    struct session *session, *next;
    HASH_ITER (hh, sessions->table, session, next)
        if (session->reported && !session->holder &&
            now.steady - session->heard_at >= SESSION_SILENCE_MS)
            end(sessions, session, now);
}

static void put_turn(const struct sessions *sessions, const struct session *session, json_t *record,
                     const json_t *origin) {
    const json_t *turn = turn_of(sessions, origin, session->via);
    json_object_del(record, "turnRequestId");
    if (fields_is(turn, "ref", session->ref))
        json_object_set(record, "turnRequestId", json_object_get(turn, "requestId"));
}

void sessions_note_turn(struct sessions *sessions, const struct item *turn, struct moment now) {
    if (!item_text(turn, "sessionId").length || item_text(turn, "subagentId").length)
        return;
    struct ref conversation = conversation_of(turn->record, turn->via),
               ref = ref_of(turn->record, turn->via);
    if (!sessions->turns)
        sessions->turns = json_object();
    if (item_state(turn) == PLANLATCH_STATE_PENDING)
        json_object_set_new(sessions->turns, conversation.text,
                            json_pack("{ss ss}", "requestId", item_id(turn).data, "ref", ref.text));
    else
        json_object_del(sessions->turns, conversation.text);
    struct session *session = find(sessions, planlatch_text_of(ref.text));
    if (!session)
        return;
    json_auto_t *record = record_of(session);
    put_turn(sessions, session, record, turn->record);
    if (item_state(turn) == PLANLATCH_STATE_ANSWERED)
        json_object_del(record, "unseen");
    publish(sessions, session, record, now.wall);
}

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
    struct ref ref = ref_of(turn->record, turn->via);
    const struct session *session = find(sessions, planlatch_text_of(ref.text));
    return session && session->root_shared_at > time;
}

json_t *sessions_report(struct sessions *sessions, struct fields *params, enum planlatch_via via,
                        struct session_source source, struct moment now) {
    int64_t since = fields_time(params, "since");
    int64_t stands_in_since = fields_time(params, "standsInSince");
    json_auto_t *report = decode_report(params);
    if (!report)
        return NULL;
    sessions_end_silent(sessions, now);
    struct session *session = find_or_add(sessions, report, via);
    enum session_state state = session_state_of(report);
    if (state != SESSION_ENDED && !session->reported && sessions->reported[via] >= SESSIONS_MAX) {
        if (!session->record)
            discard(sessions, session);
        fields_refuse(params, PLANLATCH_ERROR_LIMIT,
                      "%d sessions are known on this socket already, which is the limit",
                      SESSIONS_MAX);
        return NULL;
    }

    json_auto_t *record = record_of(session);
    if (state != session->reported)
        json_object_del(record, "message");
    put_report(record, report, SESSION_TEXT_BYTES_MAX);
    if (!has_room(sessions, session, record)) {
        put_report(record, report, SESSION_SHORT_TEXT_BYTES_MAX);
        json_object_del(record, "prompt");
    }
    drop_blocked_prompt(session, record);
    if (finishes_turn(session, report))
        fields_put_new(record, "unseen", json_true());
    session->heard_at = now.steady;
    session->stands_in_since = stands_in_since;
    session->holder = source.holds ? source.reporter : session->holder;
    session->reporter = source.reporter;
    put_turn(sessions, session, record, report);
    note_root(sessions, session, params, now);
    set_reported(sessions, session, state);
    publish(sessions, session, record, since && since < now.wall ? since : now.wall);
    if (via == PLANLATCH_VIA_CONTROL)
        return TAKE(record);

    /* The agent socket reads nothing, so it gets only its own words back. */
    json_t *echo =
        json_pack("{sO sO ss sO sO sO}", "ref", json_object_get(record, "ref"), "id",
                  json_object_get(record, "id"), "via", planlatch_via_name(via), "state",
                  json_object_get(record, "state"), "since", json_object_get(record, "since"),
                  "items", json_object_get(record, "items"));
    put_report(echo, report, SESSION_TEXT_BYTES_MAX);
    return echo;
}

/* Codex cannot always tell its pane, and is then known by its folder. */
static bool replaces(const struct session *own, const struct session *stand_in) {
    if (own->stands_in_since || !stand_in->stands_in_since || own->via != stand_in->via)
        return false;
    json_auto_t *record = record_of(own);
    json_auto_t *other = record_of(stand_in);
    const char *place = json_object_get(record, "terminal") ? "terminal" : "cwd";
    for (const char *const *name = (const char *[]){"agent", "host", place, NULL}; *name; name++)
        if (!json_equal(json_object_get(record, *name), json_object_get(other, *name)))
            return false;
    return fields_peek_time(record, "since") >= stand_in->stands_in_since;
}

void *sessions_end_stand_in(struct sessions *sessions, struct planlatch_text ref,
                            struct moment now) {
    struct session *arrived = find(sessions, ref);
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
            end(sessions, replaced, now);
            return reporter;
        }
    }
    return NULL;
}

bool sessions_mark_seen(struct sessions *sessions, struct planlatch_text ref, int64_t since) {
    struct session *session = find(sessions, ref);
    if (!session)
        return false;
    json_auto_t *record = record_of(session);
    if (fields_peek_time(record, "since") != since || json_object_del(record, "unseen") < 0)
        return false;
    store_and_announce(sessions, session, record);
    return true;
}

/* The record of the session that the params name, if its last report has that flag. */
static json_t *require_able(const struct sessions *sessions, struct fields *params,
                            const char *flag, const char *why_not, struct session **session) {
    fields_require(params, "ref");
    *session = find(sessions, fields_text(params, "ref"));
    if (!*session) {
        fields_refuse(params, PLANLATCH_ERROR_NOT_FOUND, "no such session is running");
        return NULL;
    }
    json_t *record = record_of(*session);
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

void sessions_drop_blocked_prompt(struct sessions *sessions, const json_t *outcome,
                                  enum planlatch_via via) {
    struct ref ref = ref_of(outcome, via);
    struct session *session = find(sessions, planlatch_text_of(ref.text));
    if (!session || !fields_peek(outcome, "prompt").data)
        return;
    json_decref(session->blocked_digest);
    session->blocked_digest = prompt_digest(outcome);
    json_auto_t *record = record_of(session);
    drop_blocked_prompt(session, record);
    store_and_announce(sessions, session, record);
}

struct session *sessions_add_item(struct sessions *sessions, const struct item *item,
                                  struct moment now) {
    if (!item_text(item, "sessionId").length)
        return NULL;
    struct session *session = find_or_add(sessions, item->record, item->via);
    json_auto_t *record = record_of(session);
    if (!session->record)
        put_origin(record, item->record, SESSION_TEXT_BYTES_MAX);
    if (!session->record && !has_room(sessions, session, record)) {
        discard(sessions, session);
        return NULL;
    }
    session->items++;
    int64_t created_at = fields_peek_time(item->record, "createdAt");
    publish(sessions, session, record, created_at < now.wall ? created_at : now.wall);
    return session;
}

void sessions_remove_item(struct sessions *sessions, struct session *session, struct moment now) {
    if (!session)
        return;
    json_auto_t *record = record_of(session);
    session->items--;
    publish(sessions, session, record, now.wall);
}

const char **sessions_records(const struct sessions *sessions) {
    const char **records = alloc_zeroed(HASH_COUNT(sessions->table) + 1, sizeof *records);
    size_t count = 0;
    for (const struct session *session = sessions->table; session; session = session->hh.next)
        records[count++] = session->record;
    return records;
}
