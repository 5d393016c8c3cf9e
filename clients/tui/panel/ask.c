/* The panel's rows for questions and permission prompts, whose form stands among their text. */
#include "panel.h"

#include "clients/tui/heading.h"
#include "proto/fields.h"
#include "proto/items/question.h"

static void fill_ended(struct panel *panel) {
    panel_add_words(panel, TONE_WARNING, "Your feedback, which was not sent",
                    draft_field(panel->draft, DRAFT_FEEDBACK));
    layout_add_ask(&panel->layout, panel->record);
    layout_add_row(&panel->layout, 0);
    panel_add_words(panel, TONE_ACCENT, "Feedback that was sent", form_words_given(panel->record));
    for (int part = 0; part < QUESTION_PARTS_MAX; part++)
        panel_add_words(panel, TONE_WARNING, "Your answer, which was not sent",
                        draft_field(panel->draft, part));
}

static void fill(struct panel *panel) {
    struct layout *layout = &panel->layout;
    if (!panel_is_pending(panel)) {
        fill_ended(panel);
        return;
    }
    /* The agent's notice goes among the rows, since a banner would cut it short. */
    heading_add_notice(layout, panel->record);
    if (layout->count)
        layout_add_row(layout, 0);
    panel_add_words(panel, TONE_WARNING,
                    panel->intent == INTENT_REFUSE ? "Your feedback"
                                                   : "Your feedback, which only r sends",
                    draft_field(panel->draft, DRAFT_FEEDBACK));
    if (panel->form->has_detail)
        layout_add_detail(layout, panel->record);
    panel_form_add_parts(panel);
}

static void add_title(const struct panel *panel, struct styled *title) {
    struct planlatch_text tool = fields_peek(json_object_get(panel->record, "ask"), "tool");
    styled_take(title, TONE_STRONG,
                word_or_dash(panel->form->has_detail ? tool : planlatch_text_of("Question")));
}

#define LAST_HINTS "q back|t tmux pane|! shell|? help"

static const char *question_hints(const struct panel *panel) {
    const json_t *ask = json_object_get(panel->record, "ask");
    if (!panel_is_pending(panel))
        return "j/k move|" LAST_HINTS;
    if (panel->intent == INTENT_REFUSE)
        return "Enter decline|f feedback|Esc cancel";
    if (question_part_count(ask) > 1)
        return panel->intent ? "1-9 pick|Tab next part|Enter answer|r decline|" LAST_HINTS
                             : "1-9 pick|Tab next part|a answer|r decline|" LAST_HINTS;
    if (panel->intent)
        return "Enter answer|r decline|" LAST_HINTS;
    return question_part_at(ask, 0).option_count ? "1-9 pick|a answer|r decline|" LAST_HINTS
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

const struct panel_kind panel_of_question = {
    .size = sizeof(struct panel),
    .scope = IN_QUESTION,
    .answer_scope = IN_QUESTION,
    .fill = fill,
    .add_title = add_title,
    .key_hints = question_hints,
};

const struct panel_kind panel_of_permission = {
    .size = sizeof(struct panel),
    .scope = IN_PERMISSION,
    .answer_scope = IN_PERMISSION,
    .fill = fill,
    .add_title = add_title,
    .key_hints = permission_hints,
};
