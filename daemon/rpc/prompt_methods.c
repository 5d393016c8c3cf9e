/* Reading prompt outcomes. */
#include "methods.h"

#include "daemon/store/prompts.h"
#include "proto/text.h"

#define BRIEF_BYTES_MAX 2048

static void cut_member(json_t *record, json_t *holder, const char *name) {
    struct planlatch_text text = fields_peek(holder, name);
    if (text.length <= BRIEF_BYTES_MAX)
        return;
    fields_put_text(holder, name, text_cut(text, BRIEF_BYTES_MAX));
    fields_put_new(record, "cut", json_true());
}

static void cut_long_texts(json_t *record) {
    cut_member(record, record, "prompt");
    cut_member(record, record, "detail");
    cut_member(record, json_object_get(record, "outcome"), "reason");
}

struct reading {
    struct call *call;
    struct record_search search;
};

static void reading_deinit(struct reading *reading) {
    record_search_deinit(&reading->search);
}

static bool attach_text(struct page *page, json_t *record) {
    struct reading *reading = page->context;
    prompt_texts_attach(inbox_prompt_texts(reading->call->service->inbox), record);
    if (!record_search_finds(&reading->search, record, "prompt"))
        return false;
    if (fields_is_true(reading->call->params.object, "brief"))
        cut_long_texts(record);
    page->bytes += fields_peek(record, "prompt").length;
    return true;
}

static struct page with_texts(struct page page, struct reading *reading) {
    page.complete = attach_text;
    page.context = reading;
    return page;
}

enum call_status method_prompt_list(struct call *call) {
    CLEANUP(reading_deinit) struct reading reading = {.call = call};
    reading.search.query = method_read_search(&call->params, &reading.search.filters);
    AUTO_PAGE struct page page = with_texts(method_read_page(&call->params), &reading);
    struct planlatch_text session_id = fields_text(&call->params, "sessionId");
    fields_flag(&call->params, "brief");
    int64_t seen;
    if (!call->params.ok || !prompts_list(call->database, session_id, &page, &call->error) ||
        !prompts_load_seen(call->database, &seen, &call->error))
        return CALL_FAILED;
    json_t *result = method_encode_page("outcomes", &page);
    fields_put_new(result, "seenThrough", json_integer(seen));
    return call_return_new(call, result);
}

enum call_status method_prompt_get(struct call *call) {
    fields_require(&call->params, "id");
    int64_t id = fields_integer(&call->params, "id", 1, INT64_MAX);
    struct reading reading = {.call = call};
    AUTO_PAGE struct page page = with_texts((struct page){.limit = 1}, &reading);
    if (!call->params.ok || !prompts_load(call->database, id, &page, &call->error))
        return CALL_FAILED;
    if (!json_array_size(page.records))
        prompts_fail_missing(id, &call->error);
    return call_return_new(call, json_incref(json_array_get(page.records, 0)));
}
