#include "methods.h"

#include "daemon/store/deletion.h"
#include "daemon/store/history.h"
#include "daemon/store/prompts.h"
#include "daemon/store/search.h"

#include <inttypes.h>

#define PAGE_DEFAULT 100
#define PAGE_MAX 1000
#define PREFIX_MIN 4
#define SEARCH_BYTES_MAX 1024

/* How long a call may spend on the index before it leaves the rest to the upkeep. */
#define INDEX_BUDGET_MS 150

static struct page read_page(struct fields *params) {
    struct page page = {.limit = fields_integer(params, "limit", 1, PAGE_MAX)};
    if (!page.limit)
        page.limit = PAGE_DEFAULT;
    struct planlatch_text cursor = fields_text(params, "cursor");
    if (cursor.data) {
        char *end;
        page.cursor = strtoll(cursor.data, &end, 10);
        if (page.cursor < 1 || end != cursor.data + cursor.length)
            fields_fail(params, "cursor", "must be the nextCursor of an earlier page");
    }
    return page;
}

/* Takes over the records; NULL passes through. */
static json_t *page_encode(const char *name, json_t *records, const struct page *page) {
    if (!records)
        return NULL;
    return json_pack("{so so*}", name, records, "nextCursor",
                     page->cursor ? json_sprintf("%" PRId64, page->cursor) : NULL);
}

static enum planlatch_state read_state(struct fields *params, enum planlatch_state fallback) {
    struct planlatch_text name = fields_text(params, "state");
    enum planlatch_state state = name.data ? planlatch_state_named(name) : fallback;
    if (name.data && !state && !planlatch_text_is(name, "all"))
        fields_fail(params, "state",
                    "must be pending, answered, cancelled, superseded, expired, abandoned or all");
    return state;
}

json_t *method_plan_list(struct call *call, struct planlatch_error *error) {
    struct store *store = call->hub->store;
    struct page page = read_page(&call->params);
    struct plan_filter filter = {
        .state = read_state(&call->params, PLANLATCH_STATE_PENDING),
        .session_id = fields_text(&call->params, "sessionId"),
        .agent = fields_text(&call->params, "agent"),
        .project = fields_text(&call->params, "project"),
        .search = fields_text(&call->params, "search"),
        .since = fields_time(&call->params, "since"),
        .until = fields_time(&call->params, "until"),
    };
    if (!call->params.ok)
        return NULL;
    if (filter.search.length > SEARCH_BYTES_MAX) {
        planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "search is longer than %d bytes",
                       SEARCH_BYTES_MAX);
        return NULL;
    }
    if (filter.search.length)
        store_update_index(store, INDEX_BUDGET_MS, error); /* a failure shows as `indexing` */
    json_t *result = page_encode("plans", store_list_plans(store, &filter, &page, error), &page);
    if (result && filter.search.length && store_index_backlog(store))
        fields_put(result, "indexing", json_true());
    return result;
}

json_t *method_prompt_list(struct call *call, struct planlatch_error *error) {
    struct page page = read_page(&call->params);
    struct planlatch_text session_id = fields_text(&call->params, "sessionId");
    if (!call->params.ok)
        return NULL;
    return page_encode("outcomes", store_list_prompts(call->hub->store, session_id, &page, error),
                       &page);
}

bool call_load_plan(struct call *call, struct stored_plan *stored, struct planlatch_error *error) {
    fields_require(&call->params, "requestId");
    struct planlatch_text id = fields_text(&call->params, "requestId");
    return call->params.ok && store_load(call->hub->store, id, stored, error) &&
           (stored->found || planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND,
                                            "no plan has the id \"%.128s\"", id.data));
}

json_t *method_plan_get(struct call *call, struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    if (!call_load_plan(call, &stored, error) ||
        !store_load_texts(call->hub->store, &stored, error))
        return NULL;
    return planlatch_plan_encode(&stored.plan);
}

static bool delete_one_plan(struct call *call, struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    if (!call_load_plan(call, &stored, error))
        return false;
    if (stored.plan.state == PLANLATCH_STATE_PENDING)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "%s is pending; reject it before you delete it",
                              stored.plan.request.request_id.data);
    return store_delete_plan(call->hub->store, stored.seq, error);
}

json_t *method_history_delete(struct call *call, struct planlatch_error *error) {
    /* A filter that was ignored would delete more than was meant. */
    static const char *const known[] = {"requestId", "before", NULL};
    fields_allow_only(&call->params, known);
    bool by_id = fields_get(&call->params, "requestId");
    int64_t before = fields_time(&call->params, "before");
    if (by_id == (fields_get(&call->params, "before") != NULL))
        fields_fail(&call->params, "requestId", "or before is required, and not both");

    struct deletion deletion = {.plans = 1};
    if (!call->params.ok ||
        !(by_id ? delete_one_plan(call, error)
                : store_delete_before(call->hub->store, before, &deletion, error)))
        return NULL;
    if (!deletion.more)
        store_update_index(call->hub->store, INDEX_BUDGET_MS, error);
    return json_pack("{sI sI sb}", "plans", (json_int_t)deletion.plans, "prompts",
                     (json_int_t)deletion.prompts, "more", deletion.more);
}

json_t *method_plan_resolve(struct call *call, struct planlatch_error *error) {
    fields_require(&call->params, "prefix");
    struct planlatch_text prefix = fields_text(&call->params, "prefix");
    json_auto_t *ids = call->params.ok ? store_match_ids(call->hub->store, prefix, error) : NULL;
    if (!ids)
        return NULL;
    json_t *first = json_array_get(ids, 0);
    if (planlatch_text_equal(planlatch_text_of_json(first), prefix) ||
        (json_array_size(ids) == 1 && prefix.length >= PREFIX_MIN))
        return json_pack("{sO}", "requestId", first);

    if (!first)
        planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "no plan's id starts with \"%.128s\"",
                       prefix.data);
    else if (prefix.length < PREFIX_MIN)
        planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND,
                       "\"%s\" is not a whole id, and a prefix needs at least %d characters",
                       prefix.data, PREFIX_MIN);
    else
        planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                       "\"%.128s\" fits more than one plan, such as %s and %s", prefix.data,
                       json_string_value(first), json_string_value(json_array_get(ids, 1)));
    return NULL;
}
