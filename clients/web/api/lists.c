#include "lists.h"

#include "clients/base/daemon/pane.h"
#include "clients/base/daemon/record.h"
#include "clients/web/json/records.h"
#include "items.h"
#include "proto/fields.h"
#include "proto/support/cleanup.h"

#define PAGE_MAX 1000

json_t *api_items(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    fields_put_new(params, "turns", json_true());
    json_t *page = daemon_client_call_new(daemon, "item.list", json_incref(params), error);
    json_t *records = json_object_get(page, "items");
    for (size_t i = json_array_size(records); i-- > 0;)
        if (json_array_set_new(records, i, row_json(json_array_get(records, i))) < 0)
            json_array_remove(records, i);
    return page;
}

/* {requestIds, indexing?} of the pending items that a search finds, and that ask the same as
 * `like`. Either may be NULL. */
static json_t *find_pending(struct daemon_client *daemon, const json_t *search, const json_t *like,
                            struct planlatch_error *error) {
    json_auto_t *query =
        json_pack("{sO* si sb}", "search", search, "limit", PAGE_MAX, "turns", true);
    json_auto_t *found = json_pack("{s[]}", "requestIds");
    for (;;) {
        json_auto_t *page = daemon_client_call_new(daemon, "item.list", json_copy(query), error);
        if (!page)
            return NULL;
        size_t i;
        const json_t *record;
        json_array_foreach (json_object_get(page, "items"), i, record)
            if (!like || record_asks_same(like, record))
                json_array_append(json_object_get(found, "requestIds"),
                                  json_object_get(record, "requestId"));
        json_object_set(found, "indexing", json_object_get(page, "indexing"));
        if (json_object_set(query, "cursor", json_object_get(page, "nextCursor")) < 0)
            return TAKE(found);
    }
}

/* The page has the rows of all sessions and pending items, so it gets only their keys. */
json_t *api_matches(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    const json_t *search = json_object_get(params, "search"), *session;
    json_auto_t *page =
        daemon_client_call_new(daemon, "session.list", json_pack("{sO*}", "search", search), error);
    json_t *matches = page ? find_pending(daemon, search, NULL, error) : NULL;
    if (!matches)
        return NULL;
    json_t *refs = json_array();
    size_t i;
    json_array_foreach (json_object_get(page, "sessions"), i, session)
        json_array_append(refs, json_object_get(session, "ref"));
    fields_put_new(matches, "refs", refs);
    return matches;
}

json_t *api_alike(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = api_get_shown(daemon, params, error);
    return record ? find_pending(daemon, NULL, record, error) : NULL;
}

/* The newest id that is not shown as new, from a result of prompt.list. */
static json_int_t seen_through(const json_t *page) {
    return fields_peek_integer(page, "seenThrough");
}

json_t *api_prompts(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    fields_put_new(params, "brief", json_true());
    json_t *page = daemon_client_call_new(daemon, "prompt.list", json_incref(params), error);
    if (!page)
        return NULL;
    json_t *prompts = json_array(), *record;
    size_t i;
    json_array_foreach (json_object_get(page, "outcomes"), i, record)
        json_array_append_new(prompts, blocked_prompt_json(record, seen_through(page)));
    fields_put_new(page, "outcomes", prompts);
    return page;
}

json_t *api_prompt(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = daemon_client_call_new(daemon, "prompt.get", json_incref(params), error);
    return record ? blocked_prompt_json(record, INT64_MAX) : NULL;
}

static json_t *newest_prompts(struct daemon_client *daemon, json_int_t limit,
                              struct planlatch_error *error) {
    return daemon_client_call_new(daemon, "prompt.list",
                                  json_pack("{sI sb}", "limit", limit, "brief", true), error);
}

static json_int_t prompt_id_at(const json_t *page, size_t index) {
    return record_prompt_id(json_array_get(json_object_get(page, "outcomes"), index));
}

json_t *api_count_unseen_prompts(struct daemon_client *daemon, json_t *params,
                                 struct planlatch_error *error) {
    (void)params;
    json_auto_t *newest = newest_prompts(daemon, 1, error);
    /* Deleted ones leave gaps among the ids, so this is only a bound. */
    json_int_t most = prompt_id_at(newest, 0) - seen_through(newest);
    json_auto_t *page =
        most > 1 ? newest_prompts(daemon, most < PAGE_MAX ? most : PAGE_MAX, error) : TAKE(newest);
    size_t count = 0;
    while (prompt_id_at(page, count) > seen_through(page))
        count++;
    return page ? json_pack("{sI}", "count", (json_int_t)count) : NULL;
}

static json_t *find_session(struct daemon_client *daemon, const json_t *ref) {
    json_auto_t *page = daemon_client_call_new(daemon, "session.list", NULL, NULL);
    size_t i;
    json_t *session;
    json_array_foreach (json_object_get(page, "sessions"), i, session)
        if (json_equal(json_object_get(session, "ref"), ref))
            return json_incref(session);
    return NULL;
}

/* The page names a record and never a pane, so it can reach only those that agents reported. */
static json_t *record_named(struct daemon_client *daemon, const json_t *params) {
    if (json_object_get(params, "ref"))
        return find_session(daemon, json_object_get(params, "ref"));
    const char *key = json_object_get(params, "id") ? "id" : "requestId";
    return daemon_client_call_new(daemon, json_object_get(params, "id") ? "prompt.get" : "item.get",
                                  json_pack("{sO*}", key, json_object_get(params, key)), NULL);
}

json_t *api_jump(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = record_named(daemon, params);
    struct pane pane;
    if (pane_of(record, &pane) && pane_select(pane))
        return json_object();
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "tmux has no such pane any more");
    return NULL;
}
