#include "page.h"

json_t *page_collect(struct query *query, struct page *page, const char *position_name) {
    json_auto_t *records = json_array();
    size_t bytes = 0;
    while (query_next(query)) {
        if (page->limit &&
            ((int64_t)json_array_size(records) == page->limit || bytes > STORE_PAGE_BYTES))
            return json_incref(records);
        page->cursor = query_integer(query, 0);
        bytes += query_text(query, 1).length;
        json_t *record = query_json(query, 1);
        if (position_name)
            json_object_set_new(record, position_name, json_integer(page->cursor));
        json_array_append_new(records, record);
    }
    page->cursor = 0;
    return query->ok ? json_incref(records) : NULL;
}
