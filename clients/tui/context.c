#include "context.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "screen.h"

#define RETRY_DELAY_MS 2000

json_t *context_read_new(struct context *context, const char *method, json_t *params,
                         struct planlatch_error *error) {
    /* Each call to a frozen daemon would hold the keyboard up again. */
    if (context->read_failure.code) {
        json_decref(params);
        planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "%s", context->read_failure.message);
        return NULL;
    }
    json_t *result = feed_call_new(&context->feed, method, params, error);
    if (!result && context->feed.online &&
        (error->code == PLANLATCH_ERROR_UNREACHABLE || error->code == PLANLATCH_ERROR_NOT_STORED)) {
        context_notice(context, TONE_BAD, error->message);
        context->read_failure = *error;
        context->retry_at = context->now() + RETRY_DELAY_MS;
    }
    return result;
}

json_t *context_read_item(struct context *context, const char *id, struct planlatch_error *error) {
    return record_for_reading(
        context_read_new(context, "item.get", json_pack("{ss}", "requestId", id), error));
}

void context_save_drafts(struct context *context) {
    drafts_save(context->drafts, &context->feed, DRAFTS_ALL);
}

void context_notice(struct context *context, enum tone tone, const char *text) {
    styled_deinit(&context->notice);
    styled_take(&context->notice, (int)tone | LOOK_BOLD, safe_line(planlatch_text_of(text)));
}

void context_notice_answered(struct context *context, const json_t *record) {
    AUTO_FREE char *title = safe_line(text_cut(word_title(record), 200));
    AUTO_FREE char *answer = word_answer(record);
    AUTO_FREE char *text =
        alloc_format("\"%s\" was %s.%s", title, answer,
                     record_machine(record).data ? " The answer is on its way." : "");
    context_notice(context, word_state_tone(record), text);
}

enum edit_result context_edit(struct context *context, struct planlatch_text text,
                              struct edit *edit) {
    struct planlatch_error error;
    context_save_drafts(context);
    screen_suspend();
    enum edit_result result = editor_run(text, edit, &error);
    screen_resume();
    if (result == EDIT_FAILED)
        context_notice(context, TONE_BAD, error.message);
    return result;
}
