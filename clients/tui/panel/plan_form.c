/* A plan's answer form, which opens under its text. */
#include "plan.h"

#include "clients/tui/screen.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>

static struct form_selection selection_of(const struct plan_panel *open) {
    return form_selection_named(&open->form, fields_peek(open->panel.draft->body, "choice").data);
}

bool plan_show_text_to_approve(struct panel *panel) {
    struct plan_panel *open = plan_of(panel);
    struct planlatch_text edit = draft_edit(panel->draft);
    if (edit.data || open->view == VIEW_EDIT)
        plan_show_view(open, edit.data ? VIEW_EDIT : VIEW_RENDERED);
    if (edit.data && planlatch_text_is_blank(edit))
        panel_warn(panel, "The edit is empty. e changes it, and x discards it.");
    else if (plan_note_edit_known(open))
        panel_warn(panel,
                   "Another window has changed the text to approve. Read it, then press a again.");
    else
        return true;
    return false;
}

json_t *plan_answer(struct panel *panel) {
    struct form_selection selection = selection_of(plan_of(panel));
    bool approves = panel->intent == INTENT_ACCEPT;
    if (approves && selection.choice == FORM_NO_CHOICE) {
        panel_warn(panel, "Pick an action first. Each of these grants more than the session has.");
        return NULL;
    }
    json_t *answer = approves ? form_params(&plan_of(panel)->form, &selection)
                              : json_pack("{s{sb}}", "response", "approved", false);
    if (approves)
        fields_put_text(answer, "editedPlan", draft_edit(panel->draft));
    struct planlatch_text feedback = draft_field(panel->draft, DRAFT_FEEDBACK);
    if (!planlatch_text_is_blank(feedback))
        fields_put_text(json_object_get(answer, "response"), "feedback", feedback);
    json_t *comments = json_object_get(panel->draft->body, "comments");
    if (json_array_size(comments))
        json_object_set(answer, "comments", comments);
    return answer;
}

bool plan_form_request(struct panel *panel, struct request request) {
    const struct form *form = &plan_of(panel)->form;
    struct form_selection selection = selection_of(plan_of(panel));
    size_t choice = (size_t)selection.choice;
    if (request.name == REQUEST_PICK)
        form_press(form, &selection, request.key);
    else if (request_move(request, &choice, (size_t)form->choice_count, 1))
        selection.choice = (int)choice;
    else
        return false;
    if (panel->intent == INTENT_ACCEPT && form->choice_count) {
        AUTO_FREE char *names = form_selection_names(form, &selection);
        draft_set_text(panel->draft, "choice", planlatch_text_of(names));
    }
    return true;
}

static void add_option(struct layout *rows, char key, const char *label, const char *note,
                       bool is_toggle, bool is_picked) {
    json_auto_t *option =
        json_pack("{ss% ss ss*}", "key", &key, (size_t)1, "label", label, "note", note);
    layout_add_choice(rows, option, is_toggle, is_picked, true);
}

static void lay_out_toggles(struct layout *rows, const struct plan_panel *open, bool with_notes) {
    struct form_selection selection = selection_of(open);
    layout_deinit(rows);
    for (int i = 0; i < FORM_TOGGLE_COUNT; i++) {
        const struct form_toggle *toggle = &form_toggles[i];
        AUTO_FREE char *label =
            alloc_format("%c%s", tolower((unsigned char)toggle->label[0]), toggle->label + 1);
        if (form_allows(&open->form, &selection, i))
            add_option(rows, toggle->key, label, with_notes ? toggle->note : NULL, true,
                       selection.on[i]);
    }
}

/* The rows that have to be in sight, as far as they fit. */
struct row_range {
    size_t first, last;
};

static struct row_range add_choices(struct layout *rows, const struct plan_panel *open) {
    struct row_range picked = {0};
    for (int i = 0, chosen = selection_of(open).choice; i < open->form.choice_count; i++) {
        const struct form_choice *choice = &open->form.choices[i];
        AUTO_FREE char *label =
            alloc_format("%s%s", choice->label, choice->recommended ? " (recommended)" : "");
        size_t first = rows->count;
        add_option(rows, choice->key, label, choice->note, false, i == chosen);
        if (i == chosen)
            picked = (struct row_range){first, rows->count - 1};
    }
    return picked;
}

static void add_rejection(struct layout *rows, const struct draft *draft) {
    const char *effect = draft_has_words(draft)
                             ? "The agent gets what you wrote, and revises its plan."
                             : "With no feedback the agent stops and waits for you. f adds some.";
    layout_add_text(rows, TONE_PLAIN, "", TONE_PLAIN, planlatch_text_of(effect));
    if (draft_edit(draft).data)
        layout_add_text(rows, TONE_PLAIN, "", TONE_WARNING,
                        planlatch_text_of("Your edit is not sent with a rejection."));
}

static char *title_of(const struct panel *panel) {
    size_t comments = json_array_size(json_object_get(panel->draft->body, "comments"));
    bool feedback = !planlatch_text_is_blank(draft_field(panel->draft, DRAFT_FEEDBACK));
    bool approves = panel->intent == INTENT_ACCEPT;
    struct buffer title = {0};
    buffer_add_string(&title, approves ? "Approve" : "Reject");
    if (approves && draft_edit(panel->draft).data)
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
int plan_draw_form(struct panel *panel, int highest, int bottom) {
    const struct plan_panel *open = plan_of(panel);
    bool approves = panel->intent == INTENT_ACCEPT;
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
        add_rejection(&body, panel->draft);
    }

    room -= (int)toggles.count;
    if (room < 1) {
        panel->form_is_hidden = true;
        screen_put_text(bottom - 1, 1, TONE_WARNING | LOOK_BOLD, "Enlarge the window to answer.");
        return bottom - 1;
    }
    int height = (int)body.count < room ? (int)body.count : room;
    size_t top = 0;
    screen_scroll_to(picked.last, body.count, height, &top);
    screen_scroll_to(picked.first, body.count, height, &top);

    int start = bottom - (int)toggles.count - height - 1, row = start;
    AUTO_STYLED struct styled title = {0};
    styled_take(&title, (approves ? TONE_GOOD : TONE_BAD) | LOOK_BOLD, title_of(panel));
    screen_put_rule(row++, &title);
    for (int i = 0; i < height; i++)
        screen_put_row(row++, 1, &body, top + (size_t)i, 0);
    for (size_t i = 0; i < toggles.count; i++)
        screen_put_row(row++, 1, &toggles, i, 0);
    return start;
}
