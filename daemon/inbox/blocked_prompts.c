/* Taking in blocked prompts, which the protocol calls outcomes. */
#include "inbox.h"
#include "transitions.h"

#include "daemon/store/records/blocked_prompts.h"
#include "origin.h"
#include "proto/items/members.h"
#include "proto/support/alloc.h"

#include <planlatch/outcome.h>

static json_t *decode_report(struct fields *params) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, params->object, params->error))
        return NULL;
    json_auto_t *record = planlatch_report_encode(&report);
    origin_copy(params, record);
    fields_copy_texts(params, (const char *[]){"hook", NULL}, record);
    return params->ok ? TAKE(record) : NULL;
}

/* What makes two reports one event. Callers on the agent socket are not trusted, so there each
 * session has its own eventIds, and none can keep another's outcome out. */
static json_t *event_key_of(const json_t *record, enum planlatch_via via) {
    json_t *event_id = json_object_get(record, "eventId");
    if (!event_id || via == PLANLATCH_VIA_CONTROL)
        return json_incref(event_id);
    json_auto_t *parts = json_pack("[O]", event_id);
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_NAMES_CONVERSATION, &i));)
        json_array_append_new(parts, json_pack("O?", json_object_get(record, name)));
    AUTO_FREE char *key = alloc_json(parts);
    return json_string(key);
}

/* The agent socket reads nothing, so it gets its own words back under the first report's id. */
static json_t *reply_to_repeat(json_t *record, json_t *first, enum planlatch_via via) {
    if (via == PLANLATCH_VIA_CONTROL)
        return json_incref(first);
    json_object_set(record, "createdAt", json_object_get(first, "createdAt"));
    json_object_set(record, "id", json_object_get(first, "id"));
    return json_incref(record);
}

json_t *inbox_report_prompt(struct inbox *inbox, const struct inbox_call *call) {
    enum planlatch_via via = call->via;
    json_auto_t *record = decode_report(call->params);
    if (!record)
        return NULL;
    fields_put_new(record, "via", json_string(planlatch_via_name(via)));
    fields_put_new(record, "createdAt", origin_created_at(record, call->now));
    sessions_drop_blocked_prompt(&inbox->sessions, record, via);
    json_auto_t *key = event_key_of(record, via);

    AUTO_PAGE struct page earlier = {.limit = 1};
    if (!blocked_prompts_find(inbox->database, planlatch_via_name(via), planlatch_text_of_json(key),
                              &earlier))
        return NULL;
    json_t *first = json_array_get(earlier.records, 0);
    if (first) {
        blocked_texts_attach(&inbox->blocked_texts, first);
        return reply_to_repeat(record, first, via);
    }

    json_auto_t *text = json_incref(json_object_get(record, "prompt"));
    json_object_del(record, "prompt");
    if (!blocked_prompts_add(inbox->database, record, planlatch_text_of_json(key)))
        return NULL;
    if (text)
        blocked_texts_add(&inbox->blocked_texts, fields_peek_integer(record, "id"), via, text,
                          call->now);
    blocked_texts_attach(&inbox->blocked_texts, record);
    inbox_schedule(inbox, blocked_texts_expire(&inbox->blocked_texts, call->now));
    inbox_announce_json(inbox, INBOX_PROMPT_REPORTED, KIND_ANY, record);
    return TAKE(record);
}

json_t *inbox_mark_prompts_seen(struct inbox *inbox, const struct inbox_call *call) {
    fields_require(call->params, "through");
    int64_t through = fields_integer(call->params, "through", 0, INT64_MAX);
    int64_t before = call->params->ok ? blocked_prompts_seen(inbox->database) : -1;
    int64_t after = before < 0 ? -1 : blocked_prompts_mark_seen(inbox->database, through);
    if (after < 0)
        return NULL;
    json_t *result = json_pack("{sI}", "seenThrough", (json_int_t)after);
    if (after != before)
        inbox_announce_json(inbox, INBOX_PROMPTS_SEEN, KIND_ANY, result);
    return result;
}
