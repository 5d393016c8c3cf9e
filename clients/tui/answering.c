#include "answering.h"

#include "clients/base/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "screen.h"

#include <ctype.h>

/* Puts on the screen the text that would be approved. False if that is news to the person. */
static bool show_text_to_approve(struct open_plan *open) {
    if (draft_edit(open->draft).data)
        open_plan_show_view(open, VIEW_EDIT);
    else if (open->view == VIEW_EDIT)
        open_plan_show_view(open, VIEW_RENDERED);
    if (draft_edit(open->draft).data && planlatch_text_is_blank(draft_edit(open->draft))) {
        context_notice(open->context, TONE_WARNING,
                       "The edit is empty. e changes it, and x discards it.");
        return false;
    }
    if (planlatch_text_equal(draft_edit(open->draft), planlatch_text_of_json(open->known_edit)))
        return true;
    open_plan_note_edit_known(open);
    context_notice(open->context, TONE_WARNING,
                   "Another window has changed the text to approve. Read it, then press a again.");
    return false;
}

void answering_open(struct open_plan *open, enum answer_kind kind) {
    if (kind == ANSWER_APPROVAL && !show_text_to_approve(open))
        return;
    json_decref(open->answering.draft);
    open->answering =
        (struct answering){.open = true,
                           .kind = kind,
                           .selection = form_selection_named(
                               &open->form, fields_peek(open->draft->body, "choice").data),
                           .draft = draft_copy(open->draft)};
}

void answering_take_feedback(struct open_plan *open) {
    json_object_del(open->answering.draft, "feedback");
    json_object_set(open->answering.draft, "feedback",
                    json_object_get(open->draft->body, "feedback"));
}

static void close_if_outdated(struct open_plan *open) {
    if (!open->answering.open)
        return;
    json_auto_t *draft = draft_copy(open->draft);
    if (!open_plan_is_pending(open)) {
        open->answering.open = false;
    } else if (!json_equal(draft, open->answering.draft)) {
        open->answering.open = false;
        context_notice(open->context, TONE_WARNING,
                       "The draft was just changed in another window, so nothing was sent.");
    }
}

void answering_before_frame(struct open_plan *open) {
    close_if_outdated(open);
    open->answering.on_screen = false;
}

static json_t *params_of(const struct open_plan *open) {
    const struct answering *answering = &open->answering;
    json_t *params = record_target(open->record);
    if (answering->kind == ANSWER_APPROVAL) {
        json_object_update_new(params, form_params(&open->form, &answering->selection));
        fields_put_text(params, "editedPlan", fields_peek(answering->draft, "editedPlan"));
    } else {
        fields_put_new(params, "response",
                       planlatch_response_encode(&(struct planlatch_response){0}));
    }
    fields_put_text(json_object_get(params, "response"), "feedback",
                    fields_peek(answering->draft, "feedback"));
    fields_put_new(params, "comments", json_incref(json_object_get(answering->draft, "comments")));
    return params;
}

static void report_failure(struct open_plan *open, const struct planlatch_error *error) {
    if (error->code == PLANLATCH_ERROR_CONFLICT) {
        open->is_deleted = true;
        context_notice(open->context, TONE_BAD,
                       "Nothing was approved or rejected: this id now names another plan.");
        return;
    }
    AUTO_FREE char *text = alloc_format("The answer was not confirmed: %s", error->message);
    context_notice(open->context, TONE_BAD, text);
}

static enum answering_result send_answer(struct open_plan *open) {
    struct planlatch_error error;
    json_auto_t *result =
        feed_call_new(&open->context->feed, "plan.respond", params_of(open), &error);
    open->answering.open = false;
    if (result && !fields_is_true(result, "success")) {
        context_notice(open->context, TONE_BAD,
                       "Your answer was not sent: the plan had just ended.");
        return ANSWERING_NOT_SENT;
    }
    if (!result) {
        report_failure(open, &error);
        return ANSWERING_NOT_SENT;
    }
    bool approved = open->answering.kind == ANSWER_APPROVAL;
    bool is_revised =
        !approved && draft_has_words(open->draft) && open->plan.request.session_id.length;
    if (approved)
        draft_replace_new(open->draft, json_object());
    else
        draft_keep_only_edit(open->draft);
    context_notice_answered(open->context, json_object_get(result, "plan"));
    return is_revised ? ANSWERING_SENT_BACK : ANSWERING_SENT;
}

static enum answering_result confirm(struct open_plan *open) {
    const struct answering *answering = &open->answering;
    close_if_outdated(open);
    if (!answering->open || !answering->on_screen)
        return ANSWERING_NOT_SENT;
    if (answering->kind == ANSWER_APPROVAL && answering->selection.choice == FORM_NO_CHOICE) {
        context_notice(open->context, TONE_WARNING,
                       "Pick an action first. Each of these grants more than the session has.");
        return ANSWERING_NOT_SENT;
    }
    return send_answer(open);
}

static void move_choice(struct open_plan *open, int step) {
    int *choice = &open->answering.selection.choice;
    if (*choice == FORM_NO_CHOICE)
        *choice = 0;
    else if (*choice + step >= 0 && *choice + step < open->form.choice_count)
        *choice += step;
}

enum answering_result answering_press(struct open_plan *open, int key) {
    if (key == PRESS_ENTER)
        return confirm(open);
    if (key == PRESS_ESCAPE || key == 'q')
        open->answering.open = false;
    else if (key == 'f')
        open_plan_start_feedback(open);
    else if (key == 'j' || key == PRESS_DOWN)
        move_choice(open, 1);
    else if (key == 'k' || key == PRESS_UP)
        move_choice(open, -1);
    else
        form_press(&open->form, &open->answering.selection, key);
    return ANSWERING_NOT_SENT;
}

/* "(*) 1 label: note", with the rows after the first indented. */
static void add_option(struct layout *panel, const char *mark, bool is_picked, char key,
                       const struct styled *text) {
    AUTO_STYLED struct styled markers = {0};
    styled_add(&markers, is_picked ? TONE_GOOD | LOOK_BOLD : TONE_FAINT, mark);
    styled_take(&markers, TONE_ACCENT | LOOK_BOLD, alloc_format(" %c ", key));
    layout_add_hanging(panel, &markers, text, 0, true);
}

static void add_choice(struct layout *panel, const struct form_choice *choice, bool is_picked) {
    AUTO_STYLED struct styled text = {0};
    styled_add(&text, is_picked ? TONE_STRONG : TONE_PLAIN, choice->label);
    styled_add(&text, TONE_FAINT, choice->recommended ? " (recommended): " : ": ");
    styled_add(&text, is_picked ? TONE_PLAIN : TONE_FAINT, choice->note);
    add_option(panel, is_picked ? "(*)" : "( )", is_picked, choice->key, &text);
}

static void add_toggle(struct layout *panel, const struct form_toggle *toggle, bool is_on,
                       bool with_note) {
    AUTO_STYLED struct styled text = {0};
    styled_take(&text, is_on ? TONE_STRONG : TONE_PLAIN,
                alloc_format("%c%s", tolower((unsigned char)toggle->label[0]), toggle->label + 1));
    if (with_note) {
        styled_add(&text, TONE_FAINT, ": ");
        styled_add(&text, is_on ? TONE_PLAIN : TONE_FAINT, toggle->note);
    }
    add_option(panel, is_on ? "[x]" : "[ ]", is_on, toggle->key, &text);
}

static void lay_out_toggles(struct layout *toggles, const struct open_plan *open, bool with_notes) {
    const struct form_selection *selection = &open->answering.selection;
    layout_deinit(toggles);
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
        if (form_allows(&open->form, selection, toggle))
            add_toggle(toggles, &form_toggles[toggle], selection->on[toggle], with_notes);
}

/* The rows that have to be in sight, as far as they fit. */
struct row_range {
    size_t first, last;
};

static struct row_range add_choices(struct layout *panel, const struct open_plan *open) {
    const struct form_selection *selection = &open->answering.selection;
    struct row_range picked = {0};
    for (int i = 0; i < open->form.choice_count; i++) {
        size_t first = panel->count;
        add_choice(panel, &open->form.choices[i], i == selection->choice);
        if (i == selection->choice)
            picked = (struct row_range){first, panel->count - 1};
    }
    return picked;
}

static void add_rejection(struct layout *panel, const struct draft *draft) {
    const char *effect = draft_has_words(draft)
                             ? "The agent gets what you wrote, and revises its plan."
                             : "With no feedback the agent stops and waits for you. f adds some.";
    layout_add_text(panel, TONE_PLAIN, "", TONE_PLAIN, planlatch_text_of(effect));
    if (draft_edit(draft).data)
        layout_add_text(panel, TONE_PLAIN, "", TONE_WARNING,
                        planlatch_text_of("Your edit is not sent with a rejection."));
}

static char *title_of(const struct open_plan *open) {
    const struct answering *answering = &open->answering;
    size_t comments = json_array_size(json_object_get(answering->draft, "comments"));
    bool feedback = json_object_get(answering->draft, "feedback");
    bool approves = answering->kind == ANSWER_APPROVAL;
    struct buffer title = {0};
    buffer_add_string(&title, approves ? "Approve" : "Reject");
    if (approves && json_object_get(answering->draft, "editedPlan"))
        buffer_add_string(&title, " your edited plan");
    if (comments)
        buffer_add_format(&title, ", with %zu comment%s", comments, comments == 1 ? "" : "s");
    if (feedback)
        buffer_add_string(&title, comments ? " and feedback" : ", with feedback");
    if (approves && (comments || feedback))
        buffer_add_string(&title, " as notes");
    return buffer_take(&title);
}

/* An agent's notes can be of any length, so the choices scroll. The toggles stay in sight. */
int answering_draw(struct open_plan *open, int highest, int bottom) {
    bool approves = open->answering.kind == ANSWER_APPROVAL;
    AUTO_LAYOUT struct layout body = {.columns = screen_columns() - 2};
    AUTO_LAYOUT struct layout toggles = {.columns = body.columns};
    struct row_range picked = {0};
    int room = bottom - highest - 1;
    if (approves) {
        picked = add_choices(&body, open);
        lay_out_toggles(&toggles, open, true);
        if ((int)(body.count + toggles.count) > room)
            lay_out_toggles(&toggles, open, false);
    } else {
        add_rejection(&body, open->draft);
    }

    room -= (int)toggles.count;
    if (room < 1) {
        screen_put_text(bottom - 1, 1, TONE_WARNING | LOOK_BOLD, "Enlarge the window to answer.");
        return bottom - 1;
    }
    int height = (int)body.count < room ? (int)body.count : room;
    size_t top = 0;
    screen_scroll_to(picked.last, body.count, height, &top);
    screen_scroll_to(picked.first, body.count, height, &top);

    int start = bottom - (int)toggles.count - height - 1, row = start;
    AUTO_STYLED struct styled title = {0};
    styled_take(&title, (approves ? TONE_GOOD : TONE_BAD) | LOOK_BOLD, title_of(open));
    screen_put_rule(row++, &title);
    for (int i = 0; i < height; i++)
        screen_put_row(row++, 1, &body, top + (size_t)i, 0);
    for (size_t i = 0; i < toggles.count; i++)
        screen_put_row(row++, 1, &toggles, i, 0);
    open->answering.on_screen = true;
    return start;
}
