/* A turn in the panel. It stays open after a reply, and shows what its session does next. */
#include "panel.h"

#include "clients/agents/start/start.h"
#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "clients/view/markdown/document.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

struct turn_panel {
    struct panel panel;
    json_t *document; /* of the message, once it has been laid out */
    bool was_pending, must_show_end;
};

static struct turn_panel *turn_of(struct panel *panel) {
    return (struct turn_panel *)panel;
}

static void deinit(struct panel *panel) {
    json_decref(turn_of(panel)->document);
}

static void take_record(struct panel *panel) {
    struct turn_panel *open = turn_of(panel);
    if (open->was_pending && form_words_given(panel->record).data && !panel->follows_session)
        panel->follows_session = open->must_show_end = true;
    open->was_pending |= panel_is_pending(panel);
}

static bool resumes(const struct panel *panel) {
    return panel_is_pending(panel) && start_can_resume(panel->record);
}

/* It opens below a prompt that the heading cuts short, since that may be pages long. */
static void fill(struct panel *panel) {
    struct turn_panel *open = turn_of(panel);
    struct layout *layout = &panel->layout;
    if (!heading_shows_whole_prompt(panel->record)) {
        layout_add_prompt(layout, panel->record);
        layout_add_row(layout, 0);
    }
    size_t start = layout->count;
    if (!open->document) {
        open->document = document_of(
            planlatch_text_trim(fields_peek(json_object_get(panel->record, "ask"), "message")));
        panel->cursor = panel->top = start;
    }
    if (panel_is_pending(panel))
        heading_add_notice(layout, panel->record);
    if (layout->count > start)
        layout_add_row(layout, 0);
    layout_add_turn(layout, panel->record, open->document);
    if (form_words_given(panel->record).data) {
        layout_add_row(layout, 0);
        layout_add_words(layout, TONE_ACCENT, "Your reply", form_words_given(panel->record));
    }
    if (open->must_show_end)
        panel->cursor = layout->count - 1;
    open->must_show_end = false;
}

static void add_title(const struct panel *panel, struct styled *title) {
    styled_take(title, TONE_STRONG, alloc_format("Turn %s", word_kind(panel->record)));
}

static void fill_foot_of_ended(const struct panel *panel, struct foot *foot) {
    const json_t *session = context_session_of(panel->context, panel->record);
    const json_t *newer = panel_newer(panel);
    if (newer) {
        AUTO_FREE char *title = word_or_dash(word_title(newer));
        styled_add(&foot->title, TONE_WARNING | LOOK_BOLD,
                   record_is_turn(newer) ? "A newer turn is waiting: o opens it"
                                         : "Its agent is waiting for you: o opens that");
        layout_add_line(&foot->rows, TONE_PLAIN, title);
    } else if (session) {
        AUTO_FREE char *line = word_session_line(session, planlatch_time_now());
        styled_take(&foot->title, (int)word_state_tone(session) | LOOK_BOLD,
                    alloc_format("Its session: %s", word_state(session)));
        if (session_state_of(session) != SESSION_IDLE)
            layout_add_line(&foot->rows, TONE_PLAIN, line);
    } else if (panel->follows_session) {
        styled_add(&foot->title, TONE_FAINT, "Its session is not running");
    }
}

static void fill_foot(const struct panel *panel, struct foot *foot) {
    bool has_words = draft_has_words(panel->draft);
    if (!panel_is_pending(panel)) {
        fill_foot_of_ended(panel, foot);
    } else if (panel->intent == INTENT_REFUSE) {
        styled_add(&foot->title, TONE_BAD | LOOK_BOLD, "Dismiss");
        if (has_words)
            layout_add_line(&foot->rows, TONE_PLAIN, "Your draft is kept for its next turn.");
    } else if (panel->intent) {
        styled_add(&foot->title, TONE_GOOD | LOOK_BOLD,
                   !resumes(panel) ? "Reply"
                   : has_words     ? "Resume in a new tmux window, with this prompt"
                                   : "Resume in a new tmux window");
        panel_add_words_to_foot(panel, foot);
    } else if (has_words) {
        styled_add(&foot->title, TONE_WARNING | LOOK_BOLD, "Your draft, not sent");
        panel_add_words_to_foot(panel, foot);
    }
}

static bool check_reply_is_taken(struct panel *panel) {
    const char *why_not = panel->form->why_no_yes(panel->record);
    if (why_not) {
        panel_cancel_answer(panel);
        panel_warn(panel, why_not);
    }
    return !why_not;
}

static bool take_request(struct panel *panel, struct request request) {
    if (request.name != REQUEST_ACCEPT || !panel_is_pending(panel))
        return false;
    if (!resumes(panel) && !check_reply_is_taken(panel))
        return true;
    /* What is to be answered is mostly at the end. Someone who has scrolled back has chosen. */
    if (!panel->end_was_seen || panel->top + (size_t)panel->page >= panel->layout.count)
        panel->cursor = panel->layout.count - 1;
    panel_begin_typed(panel, resumes(panel) ? "A prompt to resume with, or none" : "Your reply",
                      !resumes(panel));
    return true;
}

static enum panel_next resume(struct panel *panel) {
    struct context *context = panel->context;
    struct planlatch_error error;
    panel_cancel_answer(panel);
    const char *prompt =
        draft_has_words(panel->draft) ? draft_field(panel->draft, DRAFT_FEEDBACK).data : NULL;
    context_show_wait("Resuming it...");
    json_auto_t *started = start_resume(context->socket, panel->record, prompt, &error);
    if (!started) {
        context_notice(context, TONE_BAD, error.message);
        return PANEL_STAY;
    }
    draft_replace_new(panel->draft, json_object());
    context_save_drafts(context); /* or its next turn would get the prompt as a draft */
    context_notice(context, TONE_GOOD, "It was resumed in a new tmux window. Sessions lists it.");
    return PANEL_ANSWERED;
}

static enum panel_next send_turn(struct panel *panel) {
    if (panel->intent == INTENT_REFUSE) {
        context_save_drafts(panel->context); /* the daemon forgets a turn that has no draft */
        return panel_send_answer(panel);
    }
    if (resumes(panel))
        return resume(panel);
    if (check_reply_is_taken(panel) && panel_send_answer(panel) == PANEL_ANSWERED) {
        styled_deinit(&panel->context->notice); /* the banner says more */
        panel_follow(panel, NULL);
    }
    return PANEL_STAY;
}

#define LAST_HINTS "q back|t tmux pane|/ find|! shell|? help"

static const char *key_hints(const struct panel *panel) {
    if (panel->intent == INTENT_REFUSE)
        return "Enter dismiss|Esc cancel";
    if (panel->intent)
        return resumes(panel) ? "Enter resume|r edit|Esc cancel" : "Enter send|r edit|Esc cancel";
    if (panel_newer(panel))
        return "o open|" LAST_HINTS;
    if (!panel_is_pending(panel))
        return record_can_stop(context_session_of(panel->context, panel->record))
                   ? "s stop|" LAST_HINTS
                   : "j/k move|" LAST_HINTS;
    if (resumes(panel))
        return "r resume|d dismiss|G end|" LAST_HINTS;
    return panel->form->why_no_yes(panel->record) ? "d dismiss|G end|" LAST_HINTS
                                                  : "r reply|d dismiss|G end|" LAST_HINTS;
}

const struct panel_kind panel_of_turn = {
    .size = sizeof(struct turn_panel),
    .scope = IN_TURN | ON_TURN,
    .answer_scope = IN_TURN | ON_TURN,
    .has_fixed_rows = true,
    .fill = fill,
    .add_title = add_title,
    .key_hints = key_hints,
    .take_record = take_record,
    .deinit = deinit,
    .request = take_request,
    .fill_foot = fill_foot,
    .send = send_turn,
};
