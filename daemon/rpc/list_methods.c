/* Reading lists, a page at a time. */
#include "methods.h"

#include <inttypes.h>

#define PAGE_DEFAULT 100
#define PAGE_MAX 1000

struct page method_read_page(struct fields *params) {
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

json_t *method_encode_page(const char *name, const struct page *page) {
    return json_pack("{so so* so*}", name,
                     page->records ? json_incref(page->records) : json_array(), "nextCursor",
                     page->has_more ? json_sprintf("%" PRId64, page->cursor) : NULL, "damaged",
                     page->damaged ? json_integer(page->damaged) : NULL);
}

struct search_query method_read_search(struct fields *params, struct filters *filters) {
    struct planlatch_text typed = fields_text(params, "search");
    if (typed.length <= SEARCH_BYTES_MAX)
        return search_query_parse(typed, filters);
    params->ok = planlatch_fail(params->error, PLANLATCH_ERROR_LIMIT,
                                "search is longer than %d bytes", SEARCH_BYTES_MAX);
    return (struct search_query){0};
}

static enum planlatch_state read_state(struct fields *params, enum planlatch_state fallback) {
    struct planlatch_text name = fields_text(params, "state");
    enum planlatch_state state = name.data ? planlatch_state_named(name) : fallback;
    if (name.data && !state && !planlatch_text_is(name, "all"))
        fields_fail(params, "state",
                    "must be pending, answered, cancelled, superseded, expired, abandoned or all");
    return state;
}

static enum kind read_kind(struct call *call) {
    if (call->among != KIND_ANY)
        return call->among;
    struct planlatch_text name = fields_text(&call->params, "kind");
    if (name.data && !kind_named(name) && !planlatch_text_is(name, "all"))
        fields_fail(&call->params, "kind", "must be plan, question, permission or all");
    return kind_named(name);
}

enum call_status method_list(struct call *call) {
    AUTO_PAGE struct page page = method_read_page(&call->params);
    CLEANUP(item_filter_deinit)
    struct item_filter filter = {
        .state = read_state(&call->params, PLANLATCH_STATE_PENDING),
        .session_id = fields_text(&call->params, "sessionId"),
        .kind = read_kind(call),
        .since = fields_time(&call->params, "since"),
        .until = fields_time(&call->params, "until"),
        .undelivered = fields_flag(&call->params, "undelivered") == PLANLATCH_TRUE,
    };
    filters_add_params(&filter.filters, &call->params);
    AUTO_SEARCH_QUERY struct search_query query =
        method_read_search(&call->params, &filter.filters);
    if (!call->params.ok)
        return CALL_FAILED;
    bool incomplete;
    if (!search_items(call->service->store, call->database, &filter, &query, &page, &incomplete,
                      &call->error))
        return CALL_FAILED;
    json_t *result = method_encode_page(call->among == KIND_PLAN ? "plans" : "items", &page);
    if (incomplete)
        fields_put_new(result, "indexing", json_true());
    return call_return_new(call, result);
}
