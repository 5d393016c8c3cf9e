#include "methods.h"

#include <inttypes.h>

#define PAGE_DEFAULT 100
#define PAGE_MAX 1000

struct planlatch_text method_require_text(struct call *call, const char *name) {
    fields_require(&call->params, name);
    return fields_text(&call->params, name);
}

json_t *method_success(enum inbox_status status) {
    return status == INBOX_FAILED ? NULL : json_pack("{sb}", "success", status == INBOX_CHANGED);
}

enum kind method_read_kind(struct call *call, bool takes_all) {
    if (call->among != KIND_ANY)
        return call->among;
    const char *names[KIND_COUNT] = {takes_all ? "all" : NULL};
    for (enum kind kind = KIND_ANY + 1; kind < KIND_COUNT; kind++)
        names[kind] = kind_name(kind);
    if (!takes_all)
        fields_require(&call->params, "kind");
    return fields_choice(&call->params, "kind", names, KIND_COUNT);
}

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

struct search_query method_read_search(struct fields *params) {
    struct planlatch_text typed = fields_text(params, "search");
    if (typed.length <= SEARCH_BYTES_MAX)
        return search_query_parse(typed);
    fields_refuse(params, PLANLATCH_ERROR_LIMIT, "search is longer than %d bytes",
                  SEARCH_BYTES_MAX);
    return (struct search_query){0};
}

json_t *method_encode_page(const char *name, const struct page *page) {
    return json_pack("{so so* so* so*}", name,
                     page->records ? json_incref(page->records) : json_array(), "nextCursor",
                     page->has_more ? json_sprintf("%" PRId64, page->cursor) : NULL, "damaged",
                     page->damaged ? json_integer(page->damaged) : NULL, "indexing",
                     page->is_incomplete ? json_true() : NULL);
}
