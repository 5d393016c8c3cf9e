#include "panel.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/screen.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

static const struct panel_kind *const kinds[KIND_COUNT] = {
    [KIND_PLAN] = &panel_of_plan,
    [KIND_QUESTION] = &panel_of_question,
    [KIND_PERMISSION] = &panel_of_permission,
    [KIND_TURN] = &panel_of_turn,
};

static void take_record(struct panel *panel, json_t *record) {
    panel->end_was_seen &=
        planlatch_text_equal(fields_peek(record, "preview"), fields_peek(panel->record, "preview"));
    json_keep(&panel->record, record);
    panel->draft = drafts_get(&panel->context->drafts, &panel->context->feed, record);
    json_auto_t *sent = form_draft_sent(record);
    draft_drop_sent(panel->draft, sent);
    if (panel->kind->take_record)
        panel->kind->take_record(panel);
    panel_changed(panel);
}

static struct panel *allocate(struct context *context, const struct panel_kind *kind,
                              const struct form_kind *form) {
    struct panel *panel = alloc_zeroed(1, kind->size);
    *panel =
        (struct panel){.kind = kind, .form = form, .context = context, .focus.choice = NO_CHOICE};
    return panel;
}

struct panel *panel_new_of_kind(struct context *context, const struct panel_kind *kind,
                                const char *purpose) {
    static const struct form_kind no_form = {.keeps_choice = true};
    struct panel *panel = allocate(context, kind, &no_form);
    panel->draft = drafts_get_local(&context->drafts, purpose);
    return panel;
}

struct panel *panel_new(struct context *context, const char *id, const json_t *listed) {
    struct planlatch_error error;
    json_auto_t *record = context_read_item(context, id, listed, &error);
    const struct panel_kind *kind = kinds[kind_of(record)];
    if (!record || !kind || (listed && !record_is_same_item(record, listed))) {
        context_notice(context, TONE_BAD,
                       !record ? error.message
                       : kind  ? "This id now names another item."
                               : "This kind of item needs a newer planlatch.");
        return NULL;
    }
    struct panel *panel = allocate(context, kind, form_kind_of(record));
    take_record(panel, record);
    return panel;
}

void panel_free(struct panel *panel) {
    if (!panel)
        return;
    if (panel->kind->deinit)
        panel->kind->deinit(panel);
    json_decref(panel->record);
    json_decref(panel->intended_draft);
    json_decref(panel->choice_before);
    json_decref(panel->laid_out_draft);
    json_decref(panel->laid_out_body);
    json_decref(panel->deleted);
    layout_deinit(&panel->layout);
    free(panel->search);
    free(panel);
}

static bool may_concern(const struct panel *panel, const json_t *notification) {
    const json_t *params = json_object_get(notification, "params");
    if (!notification || fields_is(notification, "method", "history.deleted"))
        return true;
    if (!fields_is(params, "requestId", record_id(panel->record)))
        return false;
    return !fields_is(notification, "method", "draft.saved") ||
           fields_peek_integer(params, "version") > panel->draft->version;
}

void panel_follow(struct panel *panel, const json_t *notification) {
    if (panel->kind->about != ABOUT_ITEM || !may_concern(panel, notification))
        return;
    const json_t *params = json_object_get(notification, "params");
    struct planlatch_error error;
    json_auto_t *record = context_read_item(panel->context, record_id(panel->record),
                                            record_state(params) ? params : panel->record, &error);
    if (record || error.code == PLANLATCH_ERROR_NOT_FOUND)
        panel->is_deleted = !record_is_same_item(record, panel->record);
    if (record && !panel->is_deleted)
        take_record(panel, record);
    panel_changed(panel);
    panel_take_draft(panel);
}

bool panel_is_pending(const struct panel *panel) {
    return panel->kind->about != ABOUT_ITEM ||
           (record_state(panel->record) == PLANLATCH_STATE_PENDING && !panel->is_deleted);
}

const json_t *panel_newer(const struct panel *panel) {
    bool has_ended = !panel_is_pending(panel);
    const json_t *newer = NULL;
    if (panel->kind->about == ABOUT_SESSION || (has_ended && record_is_turn(panel->record)))
        newer = context_item_of(panel->context, panel->record, KIND_ANY);
    else if (has_ended && panel->form->is_document)
        newer = context_item_of(panel->context, panel->record, kind_of(panel->record));
    /* The feed hears of an answer a moment after the panel that sent it. */
    return record_is_same_item(newer, panel->record) ? NULL : newer;
}

void panel_changed(struct panel *panel) {
    json_decref(TAKE(panel->laid_out_draft));
}

void panel_start_over(struct panel *panel, const struct panel_kind *kind, size_t cursor,
                      size_t top) {
    panel->kind = kind;
    panel->cursor = cursor;
    panel->top = top;
    panel->anchor_line = 0;
    panel->rows_seen = 0;
    panel->has_later_rows = false;
    layout_deinit(&panel->layout);
    panel_changed(panel);
    panel_lay_out(panel);
}

bool panel_check_all_seen(struct panel *panel) {
    if (panel->rows_seen >= panel->layout.count)
        return true;
    panel->cursor = panel->top = panel->rows_seen;
    panel_warn(panel, "Nothing was sent: you had not seen these yet. Space scrolls.");
    return false;
}

void panel_warn(struct panel *panel, const char *text) {
    context_notice(panel->context, TONE_WARNING, text);
}

static void set_intent(struct panel *panel, enum intent intent) {
    panel->intent = intent;
    if (!panel->kind->has_fixed_rows)
        panel_changed(panel);
}

static void note_own_change(struct panel *panel) {
    json_decref(panel->intended_draft);
    panel->intended_draft = panel->intent ? draft_copy(panel->draft) : NULL;
}

void panel_take_draft(struct panel *panel) {
    struct input *input = &panel->context->input;
    if (input->purpose == INPUT_FIELD &&
        !planlatch_text_equal(draft_field(panel->draft, panel->field), buffer_text(&input->text)))
        input_merge(input, draft_field(panel->draft, panel->field));
    if (!panel->intent)
        return;
    json_auto_t *draft = draft_copy(panel->draft);
    if (!panel_is_pending(panel)) {
        set_intent(panel, INTENT_NONE);
    } else if (!json_equal(draft, panel->intended_draft)) {
        set_intent(panel, INTENT_NONE);
        panel_warn(panel, "The draft was just changed in another window, so nothing was sent.");
    }
}

bool panel_begin(struct panel *panel, enum intent intent) {
    if (!panel_is_pending(panel) ||
        (intent == INTENT_ACCEPT && panel->kind->prepare && !panel->kind->prepare(panel)))
        return false;
    if (intent == INTENT_ACCEPT && !panel->form->keeps_choice)
        draft_set_text(panel->draft, "choice", planlatch_text_of(""));
    if (!panel->intent)
        json_keep(&panel->choice_before, json_object_get(panel->draft->body, "choice"));
    set_intent(panel, intent);
    return true;
}

void panel_cancel_answer(struct panel *panel) {
    if (!panel->intent)
        return;
    if (!panel->form->picks_first)
        draft_set_text(panel->draft, "choice", planlatch_text_of_json(panel->choice_before));
    set_intent(panel, INTENT_NONE);
}

json_t *panel_call_answer(struct context *context, const json_t *record, json_t *answer,
                          struct planlatch_error *error) {
    json_t *params = record_target(record);
    fields_put_new(params, "answer", answer);
    struct planlatch_error cause = {0};
    json_auto_t *result = feed_call_new(&context->feed, "item.answer", params, &cause);
    if (fields_is_true(result, "success"))
        return json_incref(json_object_get(result, "item"));
    const char *noun = kind_noun(kind_of(record));
    if (result || cause.code == PLANLATCH_ERROR_NOT_FOUND)
        planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND,
                       "Your answer was not sent: the %s had just ended.", noun);
    else if (cause.code == PLANLATCH_ERROR_CONFLICT)
        planlatch_fail(error, cause.code, "Nothing was sent: this id now names another %s.", noun);
    else if (cause.code == PLANLATCH_ERROR_INVALID_PARAMS ||
             cause.code == PLANLATCH_ERROR_TOO_LARGE)
        planlatch_fail(error, cause.code, "Nothing was sent: %s", cause.message);
    else
        planlatch_fail(error, cause.code, "The answer was not confirmed: %s", cause.message);
    return NULL;
}

enum panel_next panel_send_answer(struct panel *panel) {
    json_t *answer = panel_form_answer(panel);
    if (!answer)
        return PANEL_STAY;
    bool refuses = panel->intent == INTENT_REFUSE;
    set_intent(panel, INTENT_NONE);
    struct planlatch_error error;
    json_auto_t *answered = panel_call_answer(panel->context, panel->record, answer, &error);
    if (!answered) {
        panel->is_deleted |= error.code == PLANLATCH_ERROR_CONFLICT;
        context_notice(panel->context, TONE_BAD, error.message);
        return PANEL_STAY;
    }
    bool is_revised = refuses && panel->form->is_document && draft_has_words(panel->draft) &&
                      fields_peek(panel->record, "sessionId").length;
    if (!refuses)
        draft_replace_new(panel->draft, json_object());
    else if (!panel->form->needs_words) /* such words go only with a yes, so they are kept */
        draft_keep_only_edit(panel->draft);
    context_notice_answered(panel->context, answered);
    return is_revised ? PANEL_SENT_BACK : PANEL_ANSWERED;
}

json_t *panel_subject(const struct panel *panel) {
    if (panel->intent && panel->form_is_hidden)
        return NULL;
    /* With picks or words, a begun answer sends more than its key says. */
    json_auto_t *draft = panel->intent ? draft_copy(panel->draft) : NULL;
    bool is_whole =
        panel->end_was_seen || panel->form->is_document || record_is_turn(panel->record);
    return json_pack("{sb sO* so*}", "whole", is_whole, "preview",
                     json_object_get(panel->record, "preview"), "draft",
                     json_object_size(draft) ? json_pack("[iO]", panel->intent, draft) : NULL);
}

void panel_type(struct panel *panel, int field, const char *title) {
    panel->field = field;
    panel->needs_words = false;
    input_open(&panel->context->input, INPUT_FIELD, alloc_format("%s", title),
               draft_field(panel->draft, field));
}

void panel_begin_typed(struct panel *panel, const char *title, bool needs_words) {
    if (!panel_begin(panel, INTENT_ACCEPT))
        return;
    panel_type(panel, DRAFT_FEEDBACK, title);
    panel->needs_words = needs_words;
}

static bool find_among_rows(struct panel *panel, int direction, bool from_here) {
    size_t count = panel->layout.count;
    for (size_t step = !from_here; step <= count; step++) {
        size_t at = (panel->cursor + (direction > 0 ? step : 2 * count - step)) % count;
        if (strcasestr(layout_row(&panel->layout, at).styled.text.data, panel->search)) {
            panel->cursor = at;
            return true;
        }
    }
    return false;
}

static void find(struct panel *panel, int direction, bool from_here) {
    if (panel->search &&
        !(panel->kind->find ? panel->kind->find : find_among_rows)(panel, direction, from_here))
        panel_warn(panel, "Not found.");
}

void panel_take_input(struct panel *panel, bool ends) {
    const struct input *input = &panel->context->input;
    struct planlatch_text text = buffer_text(&input->text);
    struct draft *draft = panel->draft;
    if (input->purpose == INPUT_FIELD) {
        draft_set_field(draft, panel->field, text);
        panel_form_request(panel, (struct request){.name = REQUEST_TYPE});
        if (ends && panel->needs_words && planlatch_text_is_blank(text))
            panel_cancel_answer(panel);
        note_own_change(panel);
    } else if (input->purpose == INPUT_COMMENT) {
        fields_put_text(draft->typed_comment, "text", text);
        draft_changed(draft);
        if (ends && planlatch_text_is_blank(text))
            draft_remove_comment(draft, draft->typed_comment);
        if (ends)
            draft->typed_comment = NULL;
    } else if (ends) {
        free(panel->search);
        panel->search = text.length ? alloc_string(text) : NULL;
        find(panel, 1, true);
    }
}

static void copy_draft(struct panel *panel) {
    AUTO_FREE char *text = draft_text(panel->draft);
    if (*text)
        screen_copy(planlatch_text_of(text));
    context_notice(panel->context, TONE_PLAIN,
                   *text ? "The draft was sent to the terminal's clipboard."
                         : "There is no draft.");
}

void panel_scroll(struct panel *panel, struct request request) {
    if (request_move(request, &panel->cursor, panel->layout.count, panel->page) &&
        (request.name > REQUEST_UP || !panel_has_line_cursor(panel)))
        request_move(request, &panel->top, panel->layout.count, panel->page);
}

static enum panel_next common_request(struct panel *panel, struct request request) {
    enum request_name name = request.name;
    if (name == REQUEST_SEND && panel->intent)
        return panel->kind->send ? panel->kind->send(panel) : panel_send_answer(panel);
    if (name == REQUEST_NEWER)
        return PANEL_OPEN_NEWER;
    bool closes = name == REQUEST_BACK || (name == REQUEST_CANCEL && !panel->intent);
    /* No answer stays begun behind a sentence, or while the person is elsewhere. */
    if (closes || name == REQUEST_CANCEL || name == REQUEST_STRAY_TEXT ||
        request.rules & PAUSE_AFTER)
        panel_cancel_answer(panel);
    else if (name == REQUEST_ACCEPT || name == REQUEST_REFUSE)
        panel_begin(panel, name == REQUEST_ACCEPT ? INTENT_ACCEPT : INTENT_REFUSE);
    else if (name == REQUEST_FEEDBACK && panel_is_pending(panel))
        panel_type(panel, DRAFT_FEEDBACK, "Feedback for the agent");
    else if (name == REQUEST_SEARCH)
        input_open(&panel->context->input, INPUT_SEARCH, alloc_format("Find in this item"),
                   planlatch_text_of(""));
    else if (name == REQUEST_NEXT_MATCH || name == REQUEST_PREVIOUS_MATCH)
        find(panel, name == REQUEST_NEXT_MATCH ? 1 : -1, false);
    else if (name == REQUEST_SEND_NOTHING && panel_is_pending(panel))
        panel_warn(panel, panel_scopes(panel) & ON_TURN
                              ? "Enter sends an answer once you have begun one, with r or d."
                              : "Enter sends an answer once you have begun one, with a or r.");
    else if (name == REQUEST_COPY)
        copy_draft(panel);
    else
        panel_scroll(panel, request);
    return closes ? PANEL_CLOSE : PANEL_STAY;
}

int panel_scopes(const struct panel *panel) {
    return panel->intent ? panel->kind->answer_scope | IN_ANSWER : panel->kind->scope;
}

enum panel_next panel_request(struct panel *panel, struct request request) {
    panel_take_draft(panel);
    panel_lay_out(panel);
    bool is_taken = panel_form_request(panel, request) ||
                    (panel->kind->request && panel->kind->request(panel, request));
    enum panel_next next = is_taken ? PANEL_STAY : common_request(panel, request);
    note_own_change(panel);
    return next;
}
