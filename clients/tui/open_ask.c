#include "open_ask.h"

#include "clients/base/record.h"
#include "clients/view/ask_form.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

static json_t *fetch(struct context *context, const json_t *record, struct planlatch_error *error) {
    return feed_call_new(&context->feed, "item.get",
                         json_pack("{ss}", "requestId", record_id(record)), error);
}

static char *key_of(const json_t *record) {
    return alloc_format("%s %s", fields_peek(record, "digest").data, record_id(record));
}

struct open_ask *open_ask_new(struct context *context, const json_t *listed, int64_t ready_at) {
    struct planlatch_error error;
    json_auto_t *record = fetch(context, listed, &error);
    if (!record_is_same_item(record, listed)) {
        context_notice(context, TONE_BAD,
                       record ? "This id now names another item." : error.message);
        return NULL;
    }
    struct open_ask *open = alloc_zeroed(1, sizeof *open);
    *open = (struct open_ask){.context = context,
                              .form = ask_form_of(record),
                              .record = json_incref(record),
                              .cursor = ASK_NO_CURSOR,
                              .ready_at = ready_at};
    AUTO_FREE char *key = key_of(record);
    if (!json_object_get(context->picks, key))
        json_object_set_new(context->picks, key, ask_form_preset(open->form));
    open->picks = json_incref(json_object_get(context->picks, key));
    open->intent = open_ask_is_question(open) ? ASK_ACCEPTING : ASK_READING;
    return open;
}

void open_ask_free(struct open_ask *open) {
    if (!open)
        return;
    AUTO_FREE char *key = key_of(open->record);
    if (!open_ask_is_pending(open))
        json_object_del(open->context->picks, key);
    json_decref(open->record);
    json_decref(open->form);
    json_decref(open->picks);
    layout_deinit(&open->layout);
    free(open);
}

static void take_record(struct open_ask *open, json_t *record) {
    open->end_was_seen &=
        planlatch_text_equal(fields_peek(record, "preview"), fields_peek(open->record, "preview"));
    json_decref(open->record);
    json_decref(open->form);
    open->record = json_incref(record);
    open->form = ask_form_of(record);
    open_ask_changed(open);
}

void open_ask_follow(struct open_ask *open, const json_t *notification) {
    if (notification && !fields_is(notification, "method", "history.deleted") &&
        !fields_is(json_object_get(notification, "params"), "requestId", record_id(open->record)))
        return;
    struct planlatch_error error;
    json_auto_t *record = fetch(open->context, open->record, &error);
    if (!record && error.code != PLANLATCH_ERROR_NOT_FOUND)
        return;
    open->is_deleted = !record_is_same_item(record, open->record);
    open_ask_changed(open);
    if (!open->is_deleted)
        take_record(open, record);
    if (!open_ask_is_pending(open))
        open->top = 0; /* where it says so */
}

bool open_ask_is_pending(const struct open_ask *open) {
    return record_state(open->record) == PLANLATCH_STATE_PENDING && !open->is_deleted;
}

bool open_ask_is_question(const struct open_ask *open) {
    return kind_of(open->record) == KIND_QUESTION;
}

const json_t *open_ask_part(const struct open_ask *open, size_t part) {
    return json_array_get(json_object_get(open->form, "parts"), part);
}

const json_t *open_ask_pick(const struct open_ask *open, size_t part) {
    return json_array_get(json_object_get(open->picks, "parts"), part);
}

void open_ask_changed(struct open_ask *open) {
    open->is_laid_out = open->is_on_screen = false;
}

static json_t *call_new(struct open_ask *open, const char *method, json_t *params) {
    struct planlatch_error error;
    json_auto_t *result = feed_call_new(&open->context->feed, method, params, &error);
    if (fields_is_true(result, "success"))
        return TAKE(result);
    open->is_deleted |= !result && error.code == PLANLATCH_ERROR_CONFLICT;
    AUTO_FREE char *text = result ? alloc_format("Nothing was sent: it had just ended.")
                                  : alloc_format("That was not confirmed: %s", error.message);
    context_notice(open->context, TONE_BAD, text);
    open_ask_changed(open);
    return NULL;
}

bool open_ask_send(struct open_ask *open) {
    fields_put_new(open->picks, "refuses", json_boolean(open->intent == ASK_REFUSING));
    json_t *params = record_target(open->record);
    fields_put_new(params, "answer", ask_form_answer(open->record, open->picks));
    json_auto_t *result = call_new(open, "item.answer", params);
    if (!result)
        return false;
    take_record(open, json_object_get(result, "item"));
    context_notice_answered(open->context, open->record);
    return true;
}
