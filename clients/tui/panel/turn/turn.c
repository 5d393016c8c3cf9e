/* Answering a turn. Its panel stays open after a reply, and shows what its session does next. */
#include "turn.h"

#include "clients/agents/start/start.h"
#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/work/file_view.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

void turn_take_record(struct panel *panel) {
    struct turn_panel *open = turn_of(panel);
    if (open->was_pending && form_words_given(panel->record).data && !panel->follows_session)
        panel->follows_session = open->must_show_end = true;
    open->was_pending |= panel_is_pending(panel);
    turn_read_work(open);
}

static bool resumes(const struct panel *panel) {
    return panel_is_pending(panel) && start_can_resume(panel->record);
}

static size_t count_comments(const struct panel *panel) {
    return json_array_size(draft_comments(panel->draft));
}

static char *word_comments(const struct panel *panel) {
    size_t count = count_comments(panel);
    return alloc_format("%zu comment%s", count, count == 1 ? "" : "s");
}

static bool sends_comments(const struct panel *panel) {
    return panel->intent == INTENT_ACCEPT && count_comments(panel) && !resumes(panel);
}

/* The daemon works the comments into the reply, so it is asked what the agent would get. */
static void show_outgoing(struct turn_panel *open) {
    struct panel *panel = &open->panel;
    json_auto_t *from = json_pack("[oO*]", form_answer(panel->record, panel->draft->body, true),
                                  json_object_get(panel->record, "work"));
    if (open->view == TURN_OUTGOING && json_equal(from, open->outgoing_from))
        return;
    json_t *params = record_target(panel->record);
    json_object_set(params, "answer", json_array_get(from, 0));
    fields_put_new(params, "dryRun", json_true());
    struct planlatch_error error;
    json_auto_t *result = feed_call_new(&panel->context->feed, "item.answer", params, &error);
    if (!fields_is_true(result, "success")) {
        AUTO_FREE char *text =
            alloc_format("Nothing was sent: %s", result ? "this turn has ended." : error.message);
        context_notice(panel->context, TONE_BAD, text);
        panel_cancel_answer(panel);
        return;
    }
    json_keep(&open->outgoing, json_object_get(result, "answer"));
    json_decref(open->outgoing_from);
    open->outgoing_from = json_deep_copy(from);
    if (open->view != TURN_OUTGOING)
        open->view_before_outgoing = open->view;
    turn_show_view(open, TURN_OUTGOING);
}

/* The whole message is on the screen for just as long as Enter would send it. */
static void follow_intent(struct turn_panel *open) {
    struct panel *panel = &open->panel;
    panel_take_draft(panel);
    if (sends_comments(panel) && !panel->context->input.purpose)
        show_outgoing(open);
    if (!sends_comments(panel) && open->view == TURN_OUTGOING)
        turn_show_view(open, open->view_before_outgoing);
}

void turn_poll(struct panel *panel) {
    follow_intent(turn_of(panel));
    turn_diff_follow_cursor(panel);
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

/* A file's head may be far above, so the foot names the file that the cursor is in. */
static void add_file_to_title(const struct panel *panel, struct styled *title) {
    const struct diff_map *diff = turn_open_diff(panel);
    if (!diff || !diff->count)
        return;
    size_t file = turn_diff_cursor(panel).file, read = 0;
    for (size_t i = 0; draft_read_marks(panel->draft) && i < diff->count; i++)
        read += file_view_is_read(json_array_get(diff->files, i), draft_read_marks(panel->draft));
    if (read)
        styled_take_fact(title, TONE_GOOD, alloc_format("%zu read", read));
    styled_take_fact(title, TONE_FAINT, alloc_format("file %zu of %zu: ", file + 1, diff->count));
    styled_take(title, TONE_STRONG,
                safe_label(fields_peek(json_array_get(diff->files, file), "path")));
}

static void fill_foot_of_draft(const struct panel *panel, struct foot *foot) {
    bool shows_text = turn_of(panel)->view == TURN_MESSAGE;
    AUTO_FREE char *comments = word_comments(panel);
    if (count_comments(panel))
        styled_take(&foot->title, TONE_WARNING | LOOK_BOLD,
                    alloc_format("%s%s, not sent",
                                 draft_has_feedback(panel->draft) ? "Your draft and " : "",
                                 comments));
    else if (draft_has_feedback(panel->draft))
        styled_add(&foot->title, TONE_WARNING | LOOK_BOLD, "Your draft, not sent");
    if (shows_text)
        panel_add_words_to_foot(panel, foot);
    add_file_to_title(panel, &foot->title);
}

void turn_fill_foot(const struct panel *panel, struct foot *foot) {
    if (!panel_is_pending(panel)) {
        fill_foot_of_ended(panel, foot);
    } else if (panel->intent == INTENT_REFUSE) {
        styled_add(&foot->title, TONE_BAD | LOOK_BOLD, "Dismiss");
        if (draft_has_words(panel->draft))
            layout_add_line(&foot->rows, TONE_PLAIN, "Your draft is kept for its next turn.");
    } else if (sends_comments(panel)) {
        AUTO_FREE char *comments = word_comments(panel);
        styled_take(&foot->title, TONE_GOOD | LOOK_BOLD, alloc_format("Reply, with %s", comments));
    } else if (panel->intent) {
        styled_add(&foot->title, TONE_GOOD | LOOK_BOLD,
                   !resumes(panel) ? "Reply"
                   : draft_has_feedback(panel->draft)
                       ? "Resume in a new tmux window, with this prompt"
                       : "Resume in a new tmux window");
        if (count_comments(panel))
            layout_add_line(&foot->rows, TONE_PLAIN, "Your comments are kept for its next turn.");
        panel_add_words_to_foot(panel, foot);
    } else {
        fill_foot_of_draft(panel, foot);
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

static void begin_reply(struct turn_panel *open) {
    struct panel *panel = &open->panel;
    if (!resumes(panel) && !check_reply_is_taken(panel))
        return;
    /* What is to be answered is mostly at the end. Someone who has scrolled back has chosen. */
    if (open->view == TURN_MESSAGE &&
        (!panel->end_was_seen || panel->top + (size_t)panel->page >= panel->layout.count))
        panel->cursor = open->message_end;
    panel_begin_typed(panel,
                      resumes(panel)          ? "A prompt to resume with, or none"
                      : count_comments(panel) ? "Your reply above the comments, or none"
                                              : "Your reply",
                      !resumes(panel) && !count_comments(panel));
}

bool turn_request(struct panel *panel, struct request request) {
    if (!panel->intent)
        follow_intent(turn_of(panel)); /* keys may come with no frame between them */
    if (request.name != REQUEST_ACCEPT || !panel_is_pending(panel))
        return turn_view_request(panel, request);
    begin_reply(turn_of(panel));
    return true;
}

static enum panel_next resume(struct panel *panel) {
    struct context *context = panel->context;
    struct planlatch_error error;
    panel_cancel_answer(panel);
    const char *prompt =
        draft_has_feedback(panel->draft) ? draft_field(panel->draft, DRAFT_FEEDBACK).data : NULL;
    context_show_wait("Resuming it...");
    json_auto_t *started = start_resume(context->socket, panel->record, prompt, &error);
    if (!started) {
        context_notice(context, TONE_BAD, error.message);
        return PANEL_STAY;
    }
    draft_set_field(panel->draft, DRAFT_FEEDBACK, planlatch_text_of(""));
    context_save_drafts(context); /* or its next turn would get the prompt as a draft */
    context_notice(context, TONE_GOOD, "It was resumed in a new tmux window. Sessions lists it.");
    return PANEL_ANSWERED;
}

enum panel_next turn_send(struct panel *panel) {
    struct turn_panel *open = turn_of(panel);
    /* The daemon forgets a turn that has no draft, and hands on the marks that it has. */
    context_save_drafts(panel->context);
    follow_intent(open);
    if (panel->intent != INTENT_ACCEPT)
        return panel->intent ? panel_send_answer(panel) : PANEL_STAY;
    if (resumes(panel))
        return resume(panel);
    if (check_reply_is_taken(panel) && (!sends_comments(panel) || panel_check_all_seen(panel)) &&
        panel_send_answer(panel) == PANEL_ANSWERED) {
        styled_deinit(&panel->context->notice); /* the banner says more */
        turn_show_view(open, TURN_MESSAGE);
        panel_follow(panel, NULL);
    }
    return PANEL_STAY;
}

#define LAST_HINTS "q back|t tmux pane|/ find|! shell|? help"

const char *turn_key_hints(const struct panel *panel) {
    const struct turn_panel *open = turn_of(panel);
    if (panel->intent == INTENT_REFUSE)
        return "Enter dismiss|Esc cancel";
    if (sends_comments(panel))
        return "Enter send|r edit|Space more|Esc cancel";
    if (panel->intent)
        return resumes(panel) ? "Enter resume|r edit|Esc cancel" : "Enter send|r edit|Esc cancel";
    if (panel_newer(panel))
        return "o open|" LAST_HINTS;
    if (!panel_is_pending(panel))
        return record_can_stop(context_session_of(panel->context, panel->record))
                   ? "s stop|" LAST_HINTS
                   : "j/k move|" LAST_HINTS;
    if (panel->anchor_line)
        return SELECTION_KEY_HINTS;
#define WITH_ANSWERS(before, after)                                                                \
    (resumes(panel)                           ? before "r resume|d dismiss|" after LAST_HINTS      \
     : panel->form->why_no_yes(panel->record) ? before "d dismiss|" after LAST_HINTS               \
                                              : before "r reply|d dismiss|" after LAST_HINTS)
    if (turn_open_diff(panel))
        return WITH_ANSWERS("c comment|]/[ file|}/{ change|m read|", "v select|Tab view|");
    if (open->view == TURN_FILES)
        return WITH_ANSWERS("Enter open|m read|", "Tab view|");
    return open->diffs[0].count ? WITH_ANSWERS("", "3 diff|Tab view|") : WITH_ANSWERS("", "G end|");
}
