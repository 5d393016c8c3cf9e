#include "query.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "proto/support/alloc.h"

#include <ctype.h>

#define PAGE_MAX 1000

json_t *query_call_new(struct planlatch_client *client, const char *method, json_t *params,
                       struct planlatch_error *error) {
    return planlatch_client_call(client, method, params, QUERY_TIMEOUT_MS, error);
}

static json_t *resolve(struct planlatch_client *client, const char *id, bool to_answer,
                       struct planlatch_error *error) {
    json_t *params = json_pack("{ss sb}", "prefix", id, "toAnswer", to_answer);
    if (params)
        return query_call_new(client, "item.resolve", params, error);
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "an id is printable ASCII, and this is not");
    return NULL;
}

static json_t *resolve_as_typed(struct planlatch_client *client, const char *id, bool to_answer,
                                struct planlatch_error *error) {
    json_t *found = resolve(client, id, to_answer, error);
    if (!found && error->code == PLANLATCH_ERROR_NOT_FOUND) {
        /* As it may have been typed or pasted. The ids that planlatch makes are lower case. */
        AUTO_FREE char *tidied = alloc_string(planlatch_text_trim(planlatch_text_of(id)));
        for (char *byte = tidied; *byte; byte++)
            *byte = (char)tolower((unsigned char)*byte);
        struct planlatch_error second;
        found = resolve(client, tidied, to_answer, &second);
        if (!found && second.code != PLANLATCH_ERROR_NOT_FOUND)
            *error = second;
    }
    return found;
}

json_t *query_resolve(struct planlatch_client *client, const char *id,
                      struct planlatch_error *error) {
    return resolve_as_typed(client, id, false, error);
}

json_t *query_sessions(struct planlatch_client *client, struct planlatch_error *error) {
    json_auto_t *result = query_call_new(client, "session.list", NULL, error);
    json_t *sessions = json_object_get(result, "sessions");
    records_sort_sessions(sessions);
    return json_incref(sessions);
}

json_t *query_item(struct planlatch_client *client, const char *id, struct planlatch_error *error) {
    json_t *found = query_resolve(client, id, error);
    return found ? query_call_new(client, "item.get", found, error) : NULL;
}

json_t *query_item_to_answer(struct planlatch_client *client, const char *id,
                             struct planlatch_error *error) {
    json_t *found = resolve_as_typed(client, id, true, error);
    return found ? query_call_new(client, "item.get", found, error) : NULL;
}

void pages_deinit(struct pages *pages) {
    json_decref(pages->page);
}

static bool pages_has_more(const struct pages *pages) {
    return !pages->page || json_object_get(pages->page, "nextCursor") ||
           pages->position < json_array_size(json_object_get(pages->page, pages->member));
}

json_t *pages_next(struct pages *pages, struct planlatch_error *error) {
    while (pages->wanted && !pages->failed && pages_has_more(pages)) {
        json_t *record =
            json_array_get(json_object_get(pages->page, pages->member), pages->position);
        if (record) {
            pages->position++;
            pages->wanted--;
            return record;
        }
        if (pages->page)
            json_object_set(pages->params, "cursor", json_object_get(pages->page, "nextCursor"));
        json_object_set_new(pages->params, "limit",
                            json_integer(pages->wanted < PAGE_MAX ? pages->wanted : PAGE_MAX));
        json_decref(pages->page);
        pages->page =
            query_call_new(pages->client, pages->method, json_incref(pages->params), error);
        pages->position = 0;
        pages->failed = !pages->page;
        json_int_t damaged = json_integer_value(json_object_get(pages->page, "damaged"));
        if (damaged)
            complain("%lld damaged record%s left out; the daemon's log has more", damaged,
                     damaged == 1 ? " is" : "s are");
        if (json_object_get(pages->page, "indexing"))
            complain("the search index is still catching up, so the newest items may be missing");
    }
    return NULL;
}

bool pages_print_json(struct pages *pages, struct planlatch_error *error) {
    json_auto_t *records = json_array();
    for (json_t *record; (record = pages_next(pages, error));)
        json_array_append(records, record);
    if (!pages->failed)
        print_json(records);
    return !pages->failed;
}
