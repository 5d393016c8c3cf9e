/* The answer form in the panel, for every kind of item. It stands among the item's rows, or for a
 * document opens under them once an answer is begun. */
#include "panel.h"

#include "clients/tui/screen.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

static json_t *form_now(const struct panel *panel) {
    return form_of(panel->record, panel->draft->body);
}

static void save_picks(struct panel *panel, const json_t *form) {
    AUTO_FREE char *names = form_picked_names(form);
    draft_set_text(panel->draft, "choice", planlatch_text_of(names));
}

static void move_focus(struct panel *panel, size_t part, size_t choice) {
    panel->focus = (struct focus){part, choice, .must_show = true};
    panel_changed(panel);
}

/* The choice that has the key: in the part with the focus, or among the toggles. */
static struct focus find_key(const struct panel *panel, const json_t *form, int key) {
    size_t i;
    const json_t *choice;
    for (size_t at = 0; at < form_part_count(form); at++)
        if (at == panel->focus.part || fields_is_true(form_part(form, at), "areToggles"))
            json_array_foreach (form_choices(form_part(form, at)), i, choice)
                if (fields_peek(choice, "key").data[0] == key && !fields_is_true(choice, "off"))
                    return (struct focus){.part = at, .choice = i};
    return (struct focus){.choice = NO_CHOICE};
}

static void pick(struct panel *panel, json_t *form, struct focus at) {
    json_t *part = form_part(form, at.part),
           *choice = json_array_get(form_choices(part), at.choice);
    /* A key that has no choice ends the answer, so that 1 and 5, typed for 15, send nothing. */
    if (panel->form->picks_first)
        panel_begin(panel, choice ? INTENT_ACCEPT : INTENT_NONE);
    else if (panel->intent != INTENT_ACCEPT)
        return;
    if (!choice) {
        panel_warn(panel, "There is no such choice.");
        return;
    }
    form_pick(part, choice);
    save_picks(panel, form);
    if (panel->form->is_document)
        return;
    if (!fields_is_true(part, "multiple") && at.part + 1 < form_part_count(form))
        move_focus(panel, at.part + 1, NO_CHOICE);
    else
        move_focus(panel, at.part, at.choice);
}

/* Under a document, down and up pick the next choice. */
static bool move_pick(struct panel *panel, json_t *form, struct request request) {
    const json_t *choices = form_choices(form_part(form, 0));
    size_t at = NO_CHOICE;
    for (size_t i = 0; i < json_array_size(choices); i++)
        if (fields_is_true(json_array_get(choices, i), "chosen"))
            at = i;
    if (!request_move(request, &at, json_array_size(choices), 1))
        return false;
    pick(panel, form, (struct focus){.choice = at});
    return true;
}

/* Where picks come first, down and up go through the choices, and scroll only beyond them. */
static bool move_among_choices(struct panel *panel, const json_t *form, enum request_name name) {
    struct focus at = panel->focus;
    size_t parts = form_part_count(form), next = at.choice == NO_CHOICE ? 0 : at.choice + 1;
    size_t choices = json_array_size(form_choices(form_part(form, at.part)));
    if (parts && (name == REQUEST_NEXT_TAB || name == REQUEST_PREVIOUS_TAB))
        move_focus(panel, (at.part + (name == REQUEST_NEXT_TAB ? 1 : parts - 1)) % parts,
                   NO_CHOICE);
    else if (name == REQUEST_DOWN && choices)
        move_focus(panel, at.part, next < choices ? next : at.choice);
    else if (name == REQUEST_UP && next > 1)
        move_focus(panel, at.part, at.choice - 1);
    else
        return false;
    return true;
}

bool panel_form_request(struct panel *panel, struct request request) {
    enum request_name name = request.name;
    if (!panel_is_pending(panel) || !panel->form->parts)
        return false;
    json_auto_t *form = form_now(panel);
    json_t *part = form_part(form, panel->focus.part);
    if (panel->form->is_document && panel->intent && move_pick(panel, form, request))
        return true;
    if (panel->form->picks_first && move_among_choices(panel, form, name))
        return true;
    if (name >= REQUEST_DOWN && name <= REQUEST_PREVIOUS_MATCH) {
        panel->focus.choice = NO_CHOICE; /* the cursor leaves it */
    } else if (name == REQUEST_FEEDBACK && !panel->form->takes_notes) {
        panel_begin(panel, INTENT_REFUSE);
    } else if (name == REQUEST_TYPE && panel->field != DRAFT_FEEDBACK) {
        /* In a part that takes one answer, words replace the choice. */
        if (json_object_get(part, "words"))
            form_pick(part, NULL);
        save_picks(panel, form);
    } else if (name == REQUEST_OWN_WORDS && !fields_is_true(part, "freeText")) {
        panel_warn(panel, "This takes only one of its choices.");
    } else if (name == REQUEST_OWN_WORDS) {
        panel_begin(panel, INTENT_ACCEPT);
        panel_type(panel, (int)panel->focus.part, "Your answer");
    } else if (name == REQUEST_PICK || name == REQUEST_PICK_AT_CURSOR) {
        pick(panel, form, name == REQUEST_PICK ? find_key(panel, form, request.key) : panel->focus);
    }
    return false;
}

json_t *panel_form_answer(struct panel *panel) {
    bool accepts = panel->intent == INTENT_ACCEPT;
    json_auto_t *form = form_now(panel);
    size_t empty = form_first_empty(form);
    const json_t *part = form_part(form, empty);
    if (accepts && panel->form->has_detail && !panel->end_was_seen)
        panel_warn(panel, "There is more to read before you allow it. Space scrolls.");
    else if (!accepts || !part)
        return form_answer(panel->record, panel->draft->body, accepts);
    else if (empty != panel->focus.part)
        move_focus(panel, empty, NO_CHOICE);
    else if (json_object_get(part, "ifEmpty"))
        panel_warn(panel, fields_peek(part, "ifEmpty").data);
    else
        panel_warn(panel, json_array_size(form_choices(part)) ? "Pick an answer first."
                                                              : "Press e to write an answer.");
    return NULL;
}

static void show_focus(struct panel *panel, struct row_range rows) {
    size_t page = (size_t)panel->page, end = rows.end ? rows.end : panel->layout.count;
    if (end > panel->top + page)
        panel->top = end - page;
    panel->cursor = rows.first;
    panel->focus.must_show = false;
}

void panel_form_add_parts(struct panel *panel) {
    json_auto_t *form = form_now(panel);
    bool is_picking =
        panel->form->picks_first ? panel->intent != INTENT_REFUSE : panel->intent == INTENT_ACCEPT;
    for (size_t i = 0; i < form_part_count(form); i++) {
        const json_t *part = form_part(form, i);
        bool has_focus = i == panel->focus.part;
        if (i || panel->form->has_detail)
            layout_add_row(&panel->layout, 0);
        int shown = !is_picking ? 0 : has_focus ? SHOW_PICKS | SHOW_KEYS : SHOW_PICKS;
        struct row_range rows =
            layout_add_part(&panel->layout, part, shown | SHOW_NOTES,
                            json_array_get(form_choices(part), panel->focus.choice));
        bool is_replaced = !fields_is_true(part, "multiple") && form_chosen(part);
        panel_add_words(panel, TONE_WARNING,
                        is_replaced ? "Not sent, since you picked a choice" : "Your answer",
                        draft_field(panel->draft, (int)i));
        if (has_focus && panel->focus.must_show)
            show_focus(panel, rows);
    }
}

/* Says all that Enter would send. */
static char *title_of(const struct panel *panel, const json_t *form) {
    bool accepts = panel->intent == INTENT_ACCEPT;
    bool sends_words = !accepts || panel->form->takes_notes;
    size_t comments = json_array_size(draft_comments(panel->draft));
    bool feedback = sends_words && draft_has_feedback(panel->draft);
    struct buffer title = {0};
    buffer_add_string(&title, accepts ? panel->form->yes : panel->form->no);
    if (accepts && draft_edit(panel->draft).data)
        buffer_add_string(&title, " your edited plan");
    /* A document's choices stand right under the title. */
    if (accepts && !panel->form->is_document)
        buffer_add(&title, fields_peek(form_chosen(form_part(form, 0)), "afterYes"));
    if (comments)
        buffer_add_format(&title, ", with %zu comment%s", comments, comments == 1 ? "" : "s");
    if (feedback)
        buffer_add_string(&title, comments ? " and feedback" : ", with feedback");
    if (accepts && (comments || feedback))
        buffer_add_string(&title, " as notes");
    return buffer_take(&title);
}

static void add_rejection(struct layout *rows, const struct draft *draft) {
    const char *effect = draft_has_words(draft)
                             ? "The agent gets what you wrote, and revises its plan."
                             : "With no feedback the agent stops and waits for you. f adds some.";
    layout_add_line(rows, TONE_PLAIN, effect);
    if (draft_edit(draft).data)
        layout_add_line(rows, TONE_WARNING, "Your edit is not sent with a rejection.");
}

/* An agent's notes can be of any length, so the choices scroll. The toggles stay in sight. */
int panel_form_draw(struct panel *panel, int highest, int bottom) {
    json_auto_t *form = form_now(panel);
    bool accepts = panel->intent == INTENT_ACCEPT;
    AUTO_LAYOUT struct layout body = {.columns = screen_columns() - 2};
    AUTO_LAYOUT struct layout toggles = {.columns = body.columns};
    struct row_range picked = {0};
    int room = bottom - highest - 1, shown = SHOW_PICKS | SHOW_KEYS;
    if (panel->form->is_document && accepts) {
        picked = layout_add_part(&body, form_part(form, 0), shown | SHOW_NOTES,
                                 form_chosen(form_part(form, 0)));
        layout_add_part(&toggles, form_part(form, 1), shown | SHOW_NOTES, NULL);
        if ((int)(body.count + toggles.count) > room) {
            layout_deinit(&toggles);
            layout_add_part(&toggles, form_part(form, 1), shown, NULL);
        }
    } else if (panel->form->is_document) {
        add_rejection(&body, panel->draft);
    }

    room -= (int)toggles.count;
    if (body.count && room < 1) {
        panel->form_is_hidden = true;
        screen_put_text(bottom - 1, 1, TONE_WARNING | LOOK_BOLD, "Enlarge the window to answer.");
        return bottom - 1;
    }
    int height = !body.count || (int)body.count < room ? (int)body.count : room;
    size_t top = 0;
    screen_scroll_to(picked.end ? picked.end - 1 : 0, body.count, height, &top);
    screen_scroll_to(picked.first, body.count, height, &top);

    int start = bottom - (int)toggles.count - height - 1, row = start;
    AUTO_STYLED struct styled title = {0};
    styled_take(&title, (accepts ? TONE_GOOD : TONE_BAD) | LOOK_BOLD, title_of(panel, form));
    screen_put_rule(row++, &title);
    for (int i = 0; i < height; i++)
        screen_put_row(row++, 1, &body, top + (size_t)i, 0);
    for (size_t i = 0; i < toggles.count; i++)
        screen_put_row(row++, 1, &toggles, i, 0);
    return start;
}
