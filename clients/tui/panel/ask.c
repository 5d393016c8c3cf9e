/* The panel's rows for questions and permission prompts, whose choices are among their text. */
#include "panel.h"

#include "clients/tui/heading.h"
#include "clients/tui/screen.h"
#include "clients/view/form/ask_form.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define NO_CHOICE SIZE_MAX

struct ask_panel {
    struct panel panel;
    json_t *form;        /* of ask_form.h */
    size_t part, choice; /* that the keys are for */
    bool must_show_focus;
};

static struct ask_panel *ask_of(const struct panel *panel) {
    return (struct ask_panel *)panel;
}

static bool is_question(const struct panel *panel) {
    return panel->kind == &panel_of_question;
}

static size_t part_count(const struct ask_panel *ask) {
    return json_array_size(json_object_get(ask->form, "parts"));
}

static bool part_is(const struct ask_panel *ask, const char *flag) {
    return fields_is_true(ask_form_part(ask->form, ask->part), flag);
}

static size_t choice_count(const struct ask_panel *ask) {
    return json_array_size(json_object_get(ask_form_part(ask->form, ask->part), "choices"));
}

static json_t *picks_of(const struct panel *panel) {
    return ask_form_picks(ask_of(panel)->form, panel->draft->body);
}

static void save_picks(struct panel *panel, const json_t *picks) {
    AUTO_FREE char *choice = ask_form_choice(picks);
    draft_set_text(panel->draft, "choice", planlatch_text_of(choice));
}

/* The reply to an answer may have been lost, or gone to another window. */
static void drop_words_that_were_sent(struct panel *panel) {
    json_auto_t *given = ask_form_words_given(panel->record);
    for (int field = DRAFT_FEEDBACK; field < (int)part_count(ask_of(panel)); field++)
        for (size_t i = 0; i < json_array_size(given); i++)
            if (planlatch_text_equal(draft_field(panel->draft, field),
                                     planlatch_text_of_json(json_array_get(given, i))))
                draft_set_field(panel->draft, field, planlatch_text_of(""));
}

static void take_record(struct panel *panel) {
    struct ask_panel *ask = ask_of(panel);
    if (!ask->form)
        ask->choice = NO_CHOICE;
    json_decref(ask->form);
    ask->form = ask_form_of(panel->record);
    drop_words_that_were_sent(panel);
}

static void deinit(struct panel *panel) {
    json_decref(ask_of(panel)->form);
}

static void move_focus(struct ask_panel *ask, size_t part, size_t choice) {
    ask->part = part;
    ask->choice = choice;
    ask->must_show_focus = true;
    panel_changed(&ask->panel);
}

static void pick(struct ask_panel *ask, size_t choice) {
    struct panel *panel = &ask->panel;
    if (choice >= choice_count(ask)) {
        panel_warn(panel, "There is no such choice.");
        return;
    }
    json_auto_t *picks = picks_of(panel);
    ask_form_pick(ask->form, picks, ask->part, choice);
    save_picks(panel, picks);
    if (!part_is(ask, "multiple") && ask->part + 1 < part_count(ask))
        move_focus(ask, ask->part + 1, NO_CHOICE);
    else
        move_focus(ask, ask->part, choice);
}

static bool request_in_permission(struct panel *panel, struct request request) {
    if (request.name == REQUEST_FEEDBACK)
        panel_begin(panel, INTENT_REFUSE);
    if (request.name == REQUEST_PICK && panel->intent == INTENT_ACCEPT)
        pick(ask_of(panel), (size_t)(request.key - '1'));
    return false;
}

/* Down and up go through the choices, and scroll only beyond them. */
static bool move_in_question(struct ask_panel *ask, enum request_name name) {
    size_t parts = part_count(ask), next = ask->choice == NO_CHOICE ? 0 : ask->choice + 1;
    if (name == REQUEST_NEXT_TAB || name == REQUEST_PREVIOUS_TAB)
        move_focus(ask, (ask->part + (name == REQUEST_NEXT_TAB ? 1 : parts - 1)) % parts,
                   NO_CHOICE);
    else if (name == REQUEST_DOWN && choice_count(ask))
        move_focus(ask, ask->part, next < choice_count(ask) ? next : ask->choice);
    else if (name == REQUEST_UP && next > 1)
        move_focus(ask, ask->part, ask->choice - 1);
    else
        return false;
    return true;
}

static bool request_in_question(struct panel *panel, struct request request) {
    struct ask_panel *ask = ask_of(panel);
    if (!panel_is_pending(panel))
        return false;
    if (move_in_question(ask, request.name))
        return true;
    if (request.name >= REQUEST_DOWN && request.name <= REQUEST_PREVIOUS_MATCH) {
        ask->choice = NO_CHOICE; /* the cursor leaves it */
    } else if (request.name == REQUEST_FEEDBACK) {
        panel_begin(panel, INTENT_REFUSE);
    } else if (request.name == REQUEST_TYPE && panel->field != DRAFT_FEEDBACK) {
        json_auto_t *picks = picks_of(panel);
        ask_form_write(ask->form, picks, ask->part, draft_field(panel->draft, panel->field));
        save_picks(panel, picks);
    } else if (request.name == REQUEST_OWN_WORDS && !part_is(ask, "freeText")) {
        panel_warn(panel, "This takes only one of its choices.");
    } else if (request.name == REQUEST_OWN_WORDS) {
        panel_begin(panel, INTENT_ACCEPT);
        panel_type(panel, (int)ask->part);
    } else if (request.name == REQUEST_PICK || request.name == REQUEST_PICK_AT_CURSOR) {
        size_t choice = request.name == REQUEST_PICK ? (size_t)(request.key - '1') : ask->choice;
        /* So that 1 and 5, typed for 15, do not leave the first choice ready to send. */
        if (choice < choice_count(ask))
            panel_begin(panel, INTENT_ACCEPT);
        else
            panel_begin(panel, INTENT_NONE);
        pick(ask, choice);
    }
    return false;
}

/* A wider grant is never left over from before. */
static bool start_from_once(struct panel *panel) {
    draft_set_text(panel->draft, "choice", planlatch_text_of(""));
    ask_of(panel)->choice = NO_CHOICE;
    return true;
}

static json_t *answer_of(struct panel *panel) {
    struct ask_panel *ask = ask_of(panel);
    json_auto_t *picks = picks_of(panel);
    bool refuses = panel->intent == INTENT_REFUSE;
    fields_put_new(picks, "refuses", json_boolean(refuses));
    size_t empty = 0;
    while (empty < part_count(ask) && ask_form_is_filled(ask_form_part(picks, empty)))
        empty++;
    if (!refuses && !is_question(panel) && !panel->end_was_seen)
        panel_warn(panel, "There is more to read before you allow it. Space scrolls.");
    else if (refuses || empty == part_count(ask))
        return ask_form_answer(panel->record, picks);
    else if (empty == ask->part)
        panel_warn(panel,
                   choice_count(ask) ? "Pick an answer first." : "Press e to write an answer.");
    else
        move_focus(ask, empty, NO_CHOICE);
    return NULL;
}

/* The rows from `first` to the last so far. */
static void show_focus(struct ask_panel *ask, size_t first) {
    struct panel *panel = &ask->panel;
    if (!ask->must_show_focus || first == panel->layout.count)
        return;
    ask->must_show_focus = false;
    size_t page = (size_t)panel->page;
    if (panel->layout.count > panel->top + page)
        panel->top = panel->layout.count - page;
    panel->cursor = first;
}

static void add_part(struct ask_panel *ask, size_t index, const json_t *pick) {
    struct panel *panel = &ask->panel;
    struct layout *layout = &panel->layout;
    const json_t *part = ask_form_part(ask->form, index), *choice;
    bool is_picking =
        is_question(panel) ? panel->intent != INTENT_REFUSE : panel->intent == INTENT_ACCEPT;
    bool has_keys = is_picking && index == ask->part, multiple = fields_is_true(part, "multiple");
    size_t i, first = layout->count;
    layout_add_part_text(layout, part);
    json_array_foreach (json_object_get(part, "choices"), i, choice) {
        size_t start = layout->count;
        layout_add_choice(layout, choice, multiple, is_picking && ask_form_is_chosen(pick, i),
                          has_keys);
        if (index == ask->part && i == ask->choice)
            show_focus(ask, start);
    }
    if (!planlatch_text_is_blank(fields_peek(pick, "text"))) {
        bool is_replaced = !multiple && json_array_size(json_object_get(pick, "chosen"));
        panel_add_words(panel, TONE_WARNING,
                        is_replaced ? "Not sent, since you picked a choice" : "Your answer",
                        fields_peek(pick, "text"));
    } else if (has_keys && fields_is_true(part, "freeText")) {
        json_auto_t *own = json_pack("{ss ss}", "key", "e", "label", "Write your own answer");
        layout_add_choice(layout, own, multiple, false, true);
    }
    if (index == ask->part)
        show_focus(ask, first);
}

static void fill_ended(struct panel *panel) {
    panel_add_words(panel, TONE_WARNING, "Your feedback, which was not sent",
                    draft_field(panel->draft, DRAFT_FEEDBACK));
    layout_add_ask(&panel->layout, panel->record);
    layout_add_row(&panel->layout, 0);
    panel_add_words(panel, TONE_ACCENT, "Feedback that was sent",
                    fields_peek(word_answer_given(panel->record), "feedback"));
    for (int part = 0; part < (int)part_count(ask_of(panel)); part++)
        panel_add_words(panel, TONE_WARNING, "Your answer, which was not sent",
                        draft_field(panel->draft, part));
}

static void fill(struct panel *panel) {
    struct layout *layout = &panel->layout;
    if (!panel_is_pending(panel)) {
        fill_ended(panel);
        return;
    }
    /* Among the rows, since a banner would cut it short. */
    heading_add_notice(layout, panel->record);
    if (layout->count)
        layout_add_row(layout, 0);
    panel_add_words(panel, TONE_WARNING,
                    panel->intent == INTENT_REFUSE ? "Your feedback"
                                                   : "Your feedback, which only r sends",
                    draft_field(panel->draft, DRAFT_FEEDBACK));
    if (!is_question(panel))
        layout_add_detail(layout, panel->record);
    json_auto_t *picks = picks_of(panel);
    for (size_t i = 0; i < part_count(ask_of(panel)); i++) {
        if (i || !is_question(panel))
            layout_add_row(layout, 0);
        add_part(ask_of(panel), i, ask_form_part(picks, i));
    }
}

static void add_title(const struct panel *panel, struct styled *title) {
    styled_take(title, TONE_STRONG,
                is_question(panel)
                    ? alloc_format("Question")
                    : word_or_dash(fields_peek(json_object_get(panel->record, "ask"), "tool")));
}

static int draw_form(struct panel *panel, int highest, int bottom) {
    (void)highest;
    bool refuses = panel->intent == INTENT_REFUSE;
    json_auto_t *picks = picks_of(panel);
    const char *detail = "";
    if (refuses && !planlatch_text_is_blank(fields_peek(picks, "feedback")))
        detail = ", with feedback";
    if (!refuses && !is_question(panel))
        detail =
            ask_form_is_chosen(ask_form_part(picks, 0), 0) ? " once" : ", with the wider grant";
    AUTO_STYLED struct styled title = {0};
    styled_take(&title, (refuses ? TONE_BAD : TONE_GOOD) | LOOK_BOLD,
                alloc_format("%s%s", fields_peek(ask_of(panel)->form, refuses ? "no" : "yes").data,
                             detail));
    screen_put_rule(bottom - 1, &title);
    return bottom - 1;
}

#define LAST_HINTS "q back|t tmux pane|! shell|? help"

static const char *question_hints(const struct panel *panel) {
    const struct ask_panel *ask = ask_of(panel);
    if (!panel_is_pending(panel))
        return "j/k move|" LAST_HINTS;
    if (panel->intent == INTENT_REFUSE)
        return "Enter decline|f feedback|Esc cancel";
    if (part_count(ask) > 1)
        return panel->intent ? "1-9 pick|Tab next part|Enter answer|r decline|" LAST_HINTS
                             : "1-9 pick|Tab next part|a answer|r decline|" LAST_HINTS;
    if (panel->intent)
        return "Enter answer|r decline|" LAST_HINTS;
    return choice_count(ask) ? "1-9 pick|a answer|r decline|" LAST_HINTS
                             : "e write|a answer|r decline|" LAST_HINTS;
}

static const char *permission_hints(const struct panel *panel) {
    static const char *const hints[] = {
        [INTENT_NONE] = ("a allow|r deny|f deny with feedback|" LAST_HINTS),
        [INTENT_ACCEPT] = "Enter allow|1-9 how|Space more|Esc cancel",
        [INTENT_REFUSE] = "Enter deny|f feedback|Esc cancel",
    };
    return panel_is_pending(panel) ? hints[panel->intent] : "j/k move|" LAST_HINTS;
}

#define OF_ANY_ASK                                                                                 \
    .size = sizeof(struct ask_panel), .take_record = take_record, .deinit = deinit,                \
    .answer = answer_of, .fill = fill, .add_title = add_title, .draw_form = draw_form

const struct panel_kind panel_of_question = {
    OF_ANY_ASK,
    .scope = IN_QUESTION,
    .answer_scope = IN_QUESTION,
    .cancel_keeps_picks = true,
    .request = request_in_question,
    .key_hints = question_hints,
};

const struct panel_kind panel_of_permission = {
    OF_ANY_ASK,
    .scope = IN_PERMISSION,
    .answer_scope = IN_PERMISSION,
    .request = request_in_permission,
    .prepare = start_from_once,
    .key_hints = permission_hints,
};
