#include "query.h"

#include "clients/base/daemon/record.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <planlatch/client.h>

#define TIMEOUT_MS 10000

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

json_t *query_resolve(const struct invocation *invocation, const char *id, bool to_answer,
                      struct planlatch_error *error) {
    json_t *found = resolve(invocation, id, to_answer, error);
    if (!found && error->code == PLANLATCH_ERROR_NOT_FOUND) {
        /* The id may have been typed or pasted loosely. Those that planlatch makes are lower case.
         */
        AUTO_FREE char *tidied = alloc_string(planlatch_text_trim(planlatch_text_of(id)));
        for (char *byte = tidied; *byte; byte++)
            *byte = (char)tolower((unsigned char)*byte);
        struct planlatch_error second;
        found = resolve(invocation, tidied, to_answer, &second);
        if (!found && second.code != PLANLATCH_ERROR_NOT_FOUND)
            *error = second;
    }
    return found;
}

json_t *query_item(const struct invocation *invocation, bool to_answer,
                   struct planlatch_error *error) {
    json_t *found = query_resolve(invocation, invocation->operands[0], to_answer, error);
    return found ? query_call_new(invocation, "item.get", found, error) : NULL;
}

json_t *query_sessions(const struct invocation *invocation, struct planlatch_error *error) {
    json_auto_t *result = query_call_new(invocation, "session.list", NULL, error);
    json_t *sessions = json_object_get(result, "sessions");
    records_sort_sessions(sessions);
    return json_incref(sessions);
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
        json_int_t damaged = json_integer_value(json_object_get(page, "damaged"));
        if (damaged)
            complain("%lld damaged record%s left out; the daemon's log has more", damaged,
                     damaged == 1 ? " is" : "s are");
        if (json_object_get(page, "indexing"))
            complain("the search index is still catching up, so the newest items may be missing");
    } while (json_object_get(params, "cursor") && json_array_size(records) < wanted);
    return TAKE(records);
}
