#include "page.h"

#include "daemon/log.h"

#include <inttypes.h>

void page_deinit(struct page *page) {
    json_decref(TAKE(page->records));
}

bool page_add_rows(struct page *page, struct query *query, const struct page_rows *rows) {
    if (!page->records)
        page->records = json_array();
    while (query_next(query)) {
        page->has_more =
            (int64_t)json_array_size(page->records) == page->limit || page->bytes > PAGE_BYTES_MAX;
        if (page->has_more)
            break;
        page->cursor = query_integer(query, 0);
        json_auto_t *record = query_json(query, 1);
        if (!record || !rows->is_sound(record)) {
            log_line(LOG_ERR, "the record in row %" PRId64 " of %s is damaged, and is left out",
                     page->cursor, rows->table);
            page->damaged++;
            continue;
        }
        if (rows->position_name)
            json_object_set_new(record, rows->position_name, json_integer(page->cursor));
        if (page->complete && !page->complete(page, record))
            continue;
        page->bytes += query_text(query, 1).length;
        json_array_append(page->records, record);
    }
    return query->ok;
}
