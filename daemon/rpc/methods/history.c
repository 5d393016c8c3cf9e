/* Listing, reading and deleting what is stored. */
#include "methods.h"

#include "daemon/inbox/kinds/kinds.h"
#include "daemon/store/records/ids.h"
#include "daemon/store/work_files.h"
#include "proto/support/alloc.h"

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

static struct planlatch_text require_text(struct call *call, const char *name) {
    fields_require(&call->params, name);
    return fields_text(&call->params, name);
}

static enum planlatch_state read_state(struct fields *params) {
    const char *names[PLANLATCH_STATE_COUNT] = {"all"};
    for (int state = 1; state < PLANLATCH_STATE_COUNT; state++)
        names[state] = planlatch_state_name(state);
    if (!fields_get(params, "state"))
        return PLANLATCH_STATE_PENDING;
    return fields_choice(params, "state", names, PLANLATCH_STATE_COUNT);
}

json_t *method_list(struct call *call) {
    AUTO_PAGE struct page page = method_read_page(&call->params);
    struct item_filter filter = {
        .state = read_state(&call->params),
        .session_id = fields_text(&call->params, "sessionId"),
        .kinds = kinds_read_filter(&call->params, call->among),
        .since = fields_time(&call->params, "since"),
        .until = fields_time(&call->params, "until"),
        .undelivered = fields_boolean(&call->params, "undelivered"),
    };
    AUTO_SEARCH_QUERY struct search_query query = method_read_search(&call->params);
    filters_add_params(&query.filters, &call->params);
    if (!call->params.ok ||
        !search_items(call->service->store, call->database, filter, &query, &page))
        return NULL;
    return method_encode_page(call->among == KIND_PLAN ? "plans" : "items", &page);
}

static json_t *get_stored(struct call *call) {
    struct planlatch_text id = fields_text(&call->params, "requestId");
    return call->params.ok ? items_load_whole(call->database, id, call->among) : NULL;
}

static void recall_if_damaged(struct call *call) {
    if (!call->reply && call->error.code == PLANLATCH_ERROR_NOT_FOUND)
        inbox_recall_damaged(call->service->inbox, fields_text(&call->params, "requestId"),
                             moment_now());
}

json_t *method_get(struct call *call) {
    struct planlatch_text id = require_text(call, "requestId");
    const struct pending *pending = pending_find(&call->service->inbox->pending, id);
    if (!pending || !kind_is_among(pending->kind, call->among))
        return call_continue_on_reader(call, get_stored);
    /* Only the table has a preview, and only the store has a long text. */
    if (!rules_of(pending->kind)->long_text) {
        call->reply = message_result(call->id, pending->record);
        return NULL;
    }
    call->after_read = recall_if_damaged;
    return call_continue_on_reader(call, get_stored);
}

static json_t *get_work(struct call *call) {
    struct planlatch_text id = require_text(call, "requestId");
    AUTO_ITEM struct item item = {0};
    if (!call->params.ok || !items_require(call->database, id, KIND_ANY, &item))
        return NULL;
    AUTO_FREE char *work = work_files_load(call->database, &item);
    if (!work)
        return NULL;
    AUTO_FREE char *digest =
        alloc_json(json_object_get(json_object_get(item.record, "work"), "digest"));
    call->reply = message_result(call->id, work);
    message_add(call->reply, "digest", planlatch_text_of(digest));
    return NULL;
}

json_t *method_work_get(struct call *call) {
    const struct pending *pending =
        pending_find(&call->service->inbox->pending, fields_peek(call->params.object, "requestId"));
    AUTO_ITEM struct item turn = pending ? pending_item(pending) : (struct item){0};
    if (pending && fields_is_true(json_object_get(turn.record, "work"), "partial"))
        peers_notify_askers(pending, "work.requested");
    return call_continue_on_reader(call, get_work);
}

json_t *method_draft_get(struct call *call) {
    struct planlatch_text id = require_text(call, "requestId");
    return call->params.ok ? items_load_draft(call->database, id) : NULL;
}

json_t *method_resolve(struct call *call) {
    struct planlatch_text prefix = require_text(call, "prefix");
    bool to_answer = fields_boolean(&call->params, "toAnswer");
    if (!call->params.ok)
        return NULL;
    json_t *id = ids_resolve(call->database, prefix, call->among, to_answer);
    return id ? json_pack("{so}", "requestId", id) : NULL;
}

static void finish_deleting(struct delete_order *finished) {
    AUTO_FREE struct delete_order *order = finished;
    struct call *call = order->context;
    json_int_t plans = order->deletion.plans, others = order->deletion.items - plans;
    call->error = order->error;
    if (order->result != STEP_FAILED)
        call_set_reply(call, json_pack("{sI sI sb so*}", "plans", plans, "prompts",
                                       (json_int_t)order->deletion.prompts, "more",
                                       order->result == STEP_MORE, "otherItems",
                                       others ? json_integer(others) : NULL));
    call_finish(call);
}

json_t *method_history_delete(struct call *call) {
    /* A filter that was ignored would delete more than was meant. */
    fields_allow_only(&call->params, (const char *[]){"requestId", "promptId", "before", NULL});
    struct deletion deletion = {
        .id = fields_text(&call->params, "requestId"),
        .prompt_id = fields_integer(&call->params, "promptId", 1, INT64_MAX),
        .before = fields_time(&call->params, "before"),
    };
    if (!!deletion.id.data + !!deletion.prompt_id + !!fields_get(&call->params, "before") != 1)
        fields_fail(&call->params, "requestId", "or promptId or before is required, and only one");
    if (!call->params.ok)
        return NULL;
    struct delete_order *order = alloc_zeroed(1, sizeof *order);
    *order = (struct delete_order){.deletion = deletion, .done = finish_deleting, .context = call};
    call->continues = true;
    deleter_submit(&call->service->background.deleter, order);
    return NULL;
}
