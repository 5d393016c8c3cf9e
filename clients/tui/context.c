#include "context.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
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

json_t *context_read_item(struct context *context, const char *id, const json_t *known,
                          struct planlatch_error *error) {
    json_t *record =
        context_read_new(context, "item.get", json_pack("{ss}", "requestId", id), error);
    if (!record && error->code == PLANLATCH_ERROR_NOT_FOUND && record_is_turn(known) &&
        record_state(known) != PLANLATCH_STATE_PENDING)
        return json_incref((json_t *)known);
    return record_for_reading(record);
}

bool context_is_pending(const struct context *context, const json_t *record) {
    return record_is_same_item(json_object_get(context->feed.pending, record_id(record)), record);
}

/* The first comparison is the quick one, and this runs over a whole inbox for each frame. */
static bool share_session(const json_t *a, const json_t *b) {
    return json_equal(json_object_get(a, "sessionId"), json_object_get(b, "sessionId")) &&
           record_is_same_session(a, b);
}

json_t *context_session_of(const struct context *context, const json_t *record) {
    if (record_session_ref(record))
        return json_object_get(context->feed.sessions, record_session_ref(record));
    const char *ref;
    json_t *session;
    json_object_foreach (context->feed.sessions, ref, session)
        if (share_session(session, record))
            return session;
    return NULL;
}

json_t *context_item_of(const struct context *context, const json_t *record, enum kind kind) {
    const char *id;
    json_t *item, *found = NULL;
    json_object_foreach (context->feed.pending, id, item)
        if ((!kind || kind_of(item) == kind) && share_session(item, record) &&
            (!found || record_group(item) < record_group(found)))
            found = item;
    return found;
}

void context_hand_on_drafts(struct context *context, const struct draft *typed_in) {
    for (struct draft *draft = context->drafts; draft && context->feed.online;
         draft = draft->next) {
        if (draft == typed_in || !draft->is_unsaved || !record_is_turn(draft->item) ||
            !(draft_has_words(draft) || draft_read_marks(draft)) ||
            context_is_pending(context, draft->item))
            continue;
        const json_t *next = context_item_of(context, draft->item, KIND_TURN);
        if (next)
            draft_hand_on(draft, drafts_get(&context->drafts, &context->feed, next));
    }
}

void context_save_drafts(struct context *context) {
    drafts_save(context->drafts, &context->feed, DRAFTS_ALL);
}

void context_notice(struct context *context, enum tone tone, const char *text) {
    styled_deinit(&context->notice);
    styled_take(&context->notice, (int)tone | LOOK_BOLD, safe_line(planlatch_text_of(text)));
}

void context_show_wait(const char *text) {
    screen_use(PANE_WHOLE);
    AUTO_FREE char *line = alloc_format(" %-*s", screen_columns() - 2, text);
    screen_put_text(screen_rows() - 1, 0, TONE_WARNING | LOOK_BOLD, line);
    screen_use(PANE_ITEM);
    screen_show();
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
