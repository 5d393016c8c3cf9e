#include "query.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "proto/text.h"

#include <ctype.h>
#include <planlatch/client.h>
#include <string.h>

#define TIMEOUT_MS 10000
#define PAUSE_FIRST_MS 10

static struct planlatch_client *client;

json_t *query_call_new(const struct invocation *invocation, const char *method, json_t *params,
                       struct planlatch_error *error) {
    if (!client)
        client = planlatch_client_connect(invocation->socket, error);
    if (client)
        return planlatch_client_call(client, method, params, TIMEOUT_MS, error);
    json_decref(params);
    return NULL;
}

bool query_register(const struct invocation *invocation, struct planlatch_error *error) {
    json_auto_t *result =
        query_call_new(invocation, "ui.register",
                       json_pack("{ss sb}", "name", "planlatch-cli", "watch", false), error);
    return result != NULL;
}

void query_hang_up(void) {
    planlatch_client_free(TAKE(client));
}

static json_t *resolve(const struct invocation *invocation, const char *id, bool to_answer,
                       struct planlatch_error *error) {
    json_t *params = json_pack("{ss sb}", "prefix", id, "toAnswer", to_answer);
    if (params)
        return query_call_new(invocation, "item.resolve", params, error);
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "an id is printable ASCII, and this is not");
    return NULL;
}

/* An id may have been typed or pasted loosely. Those that planlatch makes are lower case. */
static char *tidy(const char *id) {
    char *tidied = alloc_string(planlatch_text_trim(planlatch_text_of(id)));
    for (char *byte = tidied; *byte; byte++)
        *byte = (char)tolower((unsigned char)*byte);
    return tidied;
}

json_t *query_resolve(const struct invocation *invocation, const char *id, bool to_answer,
                      struct planlatch_error *error) {
    json_t *found = resolve(invocation, id, to_answer, error);
    if (!found && error->code == PLANLATCH_ERROR_NOT_FOUND) {
        AUTO_FREE char *tidied = tidy(id);
        struct planlatch_error second;
        found = resolve(invocation, tidied, to_answer, &second);
        if (!found && second.code != PLANLATCH_ERROR_NOT_FOUND)
            *error = second;
    }
    return found;
}

json_t *query_get(const struct invocation *invocation, const char *request_id,
                  struct planlatch_error *error) {
    return query_call_new(invocation, "item.get", json_pack("{ss}", "requestId", request_id),
                          error);
}

json_t *query_item(const struct invocation *invocation, const char *id, bool to_answer,
                   struct planlatch_error *error) {
    json_t *found = query_resolve(invocation, id, to_answer, error);
    return found ? query_call_new(invocation, "item.get", found, error) : NULL;
}

json_t *query_sessions(const struct invocation *invocation, json_t *params,
                       struct planlatch_error *error) {
    json_auto_t *result = query_call_new(invocation, "session.list", json_incref(params), error);
    json_t *sessions = json_object_get(result, "sessions");
    records_sort_sessions(sessions);
    return json_incref(sessions);
}

json_t *query_session(const struct invocation *invocation, const char *id,
                      struct planlatch_error *error) {
    json_auto_t *sessions = query_sessions(invocation, NULL, error);
    AUTO_FREE char *prefix = tidy(id);
    json_t *found = NULL, *session;
    size_t i;
    json_array_foreach (sessions, i, session) {
        if (strlen(prefix) < ID_PREFIX_MIN || !string_after(record_session_ref(session), prefix))
            continue;
        if (found) {
            planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                           "\"%s\" fits more than one session, such as %s and %s", prefix,
                           record_session_ref(found), record_session_ref(session));
            return NULL;
        }
        found = session;
    }
    if (sessions && !found)
        planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "no running session has the id \"%.128s\"",
                       id);
    return json_incref(found);
}

json_t *query_item_or_session(const struct invocation *invocation, const char *id, bool to_answer,
                              struct planlatch_error *error) {
    struct planlatch_error of_session;
    json_auto_t *session = query_session(invocation, id, &of_session);
    if (fields_is(session, "ref", id))
        return TAKE(session);
    if (!session && of_session.code != PLANLATCH_ERROR_NOT_FOUND) {
        *error = of_session;
        return NULL;
    }
    json_auto_t *item = query_item(invocation, id, to_answer, error);
    if (!item && error->code != PLANLATCH_ERROR_NOT_FOUND)
        return NULL;
    /* An agent could give its item another session's id, to catch a reply. */
    if (!item || !session || (!to_answer && fields_is(item, "requestId", id)))
        return item ? TAKE(item) : TAKE(session);
    planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "\"%s\" fits the session %s and the item %s",
                   id, record_session_ref(session), record_id(item));
    return NULL;
}

json_t *query_await(const struct invocation *invocation, json_t *record, query_condition *is_met,
                    int64_t deadline) {
    json_t *last = json_incref(record);
    const char *ref = record_session_ref(record);
    for (int pause_ms = PAUSE_FIRST_MS; !is_met(last, record); pause_ms += pause_ms / 2) {
        poll(NULL, 0, timeout_sooner(pause_ms, deadline_left(deadline)));
        struct planlatch_error error;
        json_auto_t *now = ref ? query_session(invocation, ref, &error)
                               : query_get(invocation, record_id(record), &error);
        if (now || error.code == PLANLATCH_ERROR_NOT_FOUND)
            json_keep(&last, now);
        else
            query_hang_up(); /* the daemon may be restarting */
        if (!last || !deadline_left(deadline))
            break;
    }
    return last;
}

json_t *query_list(const struct invocation *invocation, const char *method, json_t *params,
                   size_t wanted, struct planlatch_error *error) {
    json_auto_t *records = json_array();
    do {
        size_t left = wanted - json_array_size(records);
        json_object_set_new(
            params, "limit",
            json_integer(left < QUERY_PAGE_MAX ? (json_int_t)left : QUERY_PAGE_MAX));
        json_auto_t *page = query_call_new(invocation, method, json_incref(params), error);
        if (!page)
            return NULL;
        json_array_extend(records, json_object_get(page, "items"));
        json_array_extend(records, json_object_get(page, "outcomes"));
        json_object_del(params, "cursor");
        json_object_set(params, "cursor", json_object_get(page, "nextCursor"));
        json_int_t damaged = fields_peek_integer(page, "damaged");
        if (damaged)
            complain("%lld damaged record%s left out; the daemon's log has more", damaged,
                     damaged == 1 ? " is" : "s are");
        if (json_object_get(page, "indexing"))
            complain("the search index is still catching up, so the newest items may be missing");
    } while (json_object_get(params, "cursor") && json_array_size(records) < wanted);
    return TAKE(records);
}

static void add_waiting_sessions(json_t *records, const json_t *sessions, const json_t *params) {
    struct planlatch_text session_id = fields_peek(params, "sessionId");
    int64_t since = fields_peek_time(params, "since"), until = fields_peek_time(params, "until");
    size_t i;
    json_t *session;
    json_array_foreach (sessions, i, session)
        if (record_waits_alone(session) && record_created_at(session) >= since &&
            (!until || record_created_at(session) < until) &&
            (!session_id.data ||
             planlatch_text_equal(session_id, fields_peek(session, "sessionId"))))
            json_array_append(records, session);
}

static int64_t rank_by_group(const json_t *record, const void *context) {
    (void)context;
    return record_group(record);
}

json_t *query_inbox(const struct invocation *invocation, json_t *params, size_t wanted,
                    struct planlatch_error *error) {
    enum kind kind = kind_named(fields_peek(params, "kind"));
    json_auto_t *records = kind == KIND_TURN
                               ? json_array()
                               : query_list(invocation, "item.list", params, wanted, error);
    if (kind == KIND_TURN)
        json_object_del(params, "cursor");
    if (!records || json_object_get(params, "cursor") || !kind_is_among(KIND_TURN, kind))
        return TAKE(records);

    json_auto_t *filters = json_pack("{ss}", "search", "");
    json_object_update(filters, params);
    json_auto_t *sessions =
        kind == KIND_ANY ? query_sessions(invocation, filters, error) : json_array();
    json_auto_t *of_turns = json_copy(params);
    fields_put_new(of_turns, "kind", json_string(kind_name(KIND_TURN)));
    json_auto_t *turns =
        sessions ? query_list(invocation, "item.list", of_turns, SIZE_MAX, error) : NULL;
    if (!turns)
        return NULL;
    add_waiting_sessions(records, sessions, params);
    records_sort(turns, rank_by_group, NULL);
    json_array_extend(records, turns);
    return TAKE(records);
}
