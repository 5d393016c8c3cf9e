#include "page.h"

void page_deinit(struct page *page) {
    json_decref(TAKE(page->records));
}

bool page_add_rows(struct page *page, struct query *query, const char *position_name) {
    if (!page->records)
        page->records = json_array();
    while (query_next(query)) {
        page->has_more =
            (int64_t)json_array_size(page->records) == page->limit || page->bytes > PAGE_BYTES_MAX;
        if (page->has_more)
            break;
        page->cursor = query_integer(query, 0);
        page->bytes += query_text(query, 1).length;
        json_t *record = query_json(query, 1);
        if (position_name)
            json_object_set_new(record, position_name, json_integer(page->cursor));
        if (page->complete && record) {
            page->complete(page->context, record);
            page->bytes += json_string_length(json_object_get(record, "prompt"));
        }
        json_array_append_new(page->records, record);
    }
    return query->ok;
}
