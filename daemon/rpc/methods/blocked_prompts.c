/* Blocked prompts, which the protocol calls outcomes. */
#include "methods.h"

#include "daemon/store/records/blocked_prompts.h"
#include "proto/text.h"

#define BRIEF_BYTES_MAX 2048

static void cut_member(json_t *record, json_t *holder, const char *name) {
    struct planlatch_text text = fields_peek(holder, name);
    if (text.length <= BRIEF_BYTES_MAX)
        return;
    fields_put_text(holder, name, text_cut(text, BRIEF_BYTES_MAX));
    fields_put_new(record, "cut", json_true());
}

/* What a page of blocked prompts is read with. */
struct reading {
    struct call *call;
    struct search_query *query;
};

static bool attach_text(struct page *page, json_t *record) {
    const struct reading *reading = page->context;
    blocked_texts_attach(&reading->call->service->inbox->blocked_texts, record);
    if (reading->query && !search_finds(reading->query, record, "prompt"))
        return false;
    if (fields_is_true(reading->call->params.object, "brief")) {
        cut_member(record, record, "prompt");
        cut_member(record, record, "detail");
        cut_member(record, json_object_get(record, "outcome"), "reason");
    }
    page->bytes += fields_peek(record, "prompt").length;
    return true;
}

json_t *method_prompt_list(struct call *call) {
    AUTO_SEARCH_QUERY struct search_query query = method_read_search(&call->params);
    AUTO_PAGE struct page page = method_read_page(&call->params);
    page.complete = attach_text;
    page.context = &(struct reading){call, &query};
    struct planlatch_text session_id = fields_text(&call->params, "sessionId");
    fields_flag(&call->params, "brief");
    int64_t seen = call->params.ok && blocked_prompts_list(call->database, session_id, &page)
                       ? blocked_prompts_seen(call->database)
                       : -1;
    if (seen < 0)
        return NULL;
    json_t *result = method_encode_page("outcomes", &page);
    fields_put_new(result, "seenThrough", json_integer(seen));
    return result;
}

json_t *method_prompt_get(struct call *call) {
    fields_require(&call->params, "id");
    int64_t id = fields_integer(&call->params, "id", 1, INT64_MAX);
    AUTO_PAGE struct page page = {
        .limit = 1, .complete = attach_text, .context = &(struct reading){.call = call}};
    if (!call->params.ok || !blocked_prompts_load(call->database, id, &page))
        return NULL;
    if (!json_array_size(page.records))
        blocked_prompts_fail_missing(call->database, id);
    return json_incref(json_array_get(page.records, 0));
}
