#include "open_plan.h"

#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

void answering_open(struct open_plan *open, bool approves) {
    const struct planlatch_request *request = &open->plan.request;
    enum planlatch_action preselected =
        request->recommended_action ? request->recommended_action : PLANLATCH_ACTION_INTERACTIVE;
    open->answering = (struct answering){
        .open = true, .approves = approves, .defers = request->can_defer == PLANLATCH_TRUE};
    for (size_t i = 0; request->actions[i]; i++)
        if (request->actions[i] == preselected)
            open->answering.action = i;
    /* What is on the screen has to be the text that would be approved. */
    if (approves && open_plan_has_view(open, VIEW_EDIT))
        open_plan_show_view(open, VIEW_EDIT);
}

static bool can_defer(const struct open_plan *open) {
    return open->plan.request.can_defer == PLANLATCH_TRUE &&
           open->plan.request.actions[open->answering.action] != PLANLATCH_ACTION_EXIT_ONLY;
}

static json_t *params_of(const struct open_plan *open) {
    const struct answering *answering = &open->answering;
    const json_t *draft = open->draft->body;
    struct planlatch_response response = {.approved = answering->approves,
                                          .feedback = fields_peek(draft, "feedback")};
    if (answering->approves) {
        response.selected_action = open->plan.request.actions[answering->action];
        response.auto_approve_edits =
            answering->auto_approves_edits ? PLANLATCH_TRUE : PLANLATCH_ABSENT;
        /* Never left out where it is offered: Copilot then defers. */
        response.defer_implementation =
            can_defer(open) ? planlatch_flag_of(answering->defers) : PLANLATCH_ABSENT;
    }
    return json_pack("{ss so sO* sO*}", "requestId", open->draft->request_id, "response",
                     planlatch_response_encode(&response), "comments",
                     json_object_get(draft, "comments"), "editedPlan",
                     answering->approves ? json_object_get(draft, "editedPlan") : NULL);
}

static void send_answer(struct app *app) {
    struct open_plan *open = app->open;
    struct planlatch_error error;
    struct planlatch_plan ended;
    json_auto_t *result = feed_call(&app->feed, "plan.respond", params_of(open), &error);
    open->answering.open = false;
    if (!result || !planlatch_plan_decode(&ended, json_object_get(result, "plan"), &error)) {
        AUTO_FREE char *text = alloc_format("The answer was not confirmed: %s", error.message);
        app_notice(app, TONE_BAD, text);
        return;
    }
    if (!json_is_true(json_object_get(result, "success"))) {
        app_notice(app, TONE_BAD, "Your answer was not sent: the plan had just ended.");
        return;
    }
    if (open->answering.approves)
        draft_replace(open->draft, json_object());
    else
        draft_keep_only_edit(open->draft);
    AUTO_FREE char *title = safe_line(ended.request.summary);
    AUTO_FREE char *response = word_response(&ended.response);
    AUTO_FREE char *text = alloc_format("\"%.200s\" was %s.", title, response);
    app_notice(app, word_state_tone(&ended), text);
    lists_forget(&app->lists, open->record);
    open_plan_close(app);
}

void answering_press(struct app *app, int key) {
    struct open_plan *open = app->open;
    struct answering *answering = &open->answering;
    size_t count = 0;
    while (open->plan.request.actions[count])
        count++;
    if (key == PRESS_ESCAPE || key == 'q')
        answering->open = false;
    else if (key == PRESS_ENTER && answering->drawn)
        send_answer(app);
    else if (key == 'f')
        open_plan_start_feedback(app);
    else if (key == 'e')
        answering->auto_approves_edits = !answering->auto_approves_edits;
    else if (key == 'd')
        answering->defers = !answering->defers;
    else if (key == 'j' || key == 'k' || key == PRESS_UP || key == PRESS_DOWN)
        screen_move_cursor(key, &answering->action, count, 1);
}

static void add_switch(struct layout *panel, bool on, const char *key, const char *text) {
    AUTO_STYLED struct styled box = {0};
    AUTO_STYLED struct styled label = {0};
    styled_add(&box, on ? TONE_GOOD | LOOK_BOLD : TONE_PLAIN, on ? "[x] " : "[ ] ");
    styled_add(&label, TONE_ACCENT | LOOK_BOLD, key);
    styled_add(&label, TONE_PLAIN, text);
    layout_add_hanging(panel, &box, &label, 0, true);
}

/* Gives the last row of the chosen action. */
static size_t add_actions(struct layout *panel, const struct open_plan *open) {
    const struct planlatch_request *request = &open->plan.request;
    size_t chosen_row = 0;
    for (size_t i = 0; request->actions[i]; i++) {
        bool chosen = i == open->answering.action;
        AUTO_STYLED struct styled text = {0};
        AUTO_STYLED struct styled margin = {0};
        styled_add(&text, TONE_ACCENT | (chosen ? LOOK_BOLD : 0),
                   planlatch_action_name(request->actions[i]));
        styled_add(&text, TONE_FAINT,
                   request->actions[i] == request->recommended_action ? " (recommended): " : ": ");
        styled_take(&text, chosen ? TONE_PLAIN : TONE_FAINT,
                    word_action_note(request, request->actions[i]));
        styled_add(&margin, chosen ? TONE_GOOD | LOOK_BOLD : TONE_FAINT, chosen ? "(*) " : "( ) ");
        layout_add_hanging(panel, &margin, &text, 0, true);
        chosen_row = chosen ? panel->count - 1 : chosen_row;
    }
    add_switch(panel, open->answering.auto_approves_edits, "e", " auto-approve edits");
    if (can_defer(open))
        add_switch(panel, open->answering.defers, "d",
                   " defer: implement in a fresh turn, on the session's own model");
    return chosen_row;
}

static char *title_of(const struct open_plan *open) {
    size_t comments = json_array_size(json_object_get(open->draft->body, "comments"));
    bool feedback = json_object_get(open->draft->body, "feedback"),
         approves = open->answering.approves;
    struct buffer title = {0};
    buffer_add_string(&title, !approves                             ? "Reject"
                              : open_plan_has_view(open, VIEW_EDIT) ? "Approve your edited plan"
                                                                    : "Approve");
    if (comments)
        buffer_add_format(&title, ", with %zu comment%s", comments, comments == 1 ? "" : "s");
    if (feedback)
        buffer_add_string(&title, comments ? " and feedback" : ", with feedback");
    if (approves && (comments || feedback))
        buffer_add_string(&title, " as notes");
    return buffer_take(&title);
}

int answering_draw(struct open_plan *open, int highest, int bottom) {
    AUTO_LAYOUT struct layout panel = {.columns = screen_columns() - 2};
    size_t chosen_row = 0, top = 0;
    if (open->answering.approves)
        chosen_row = add_actions(&panel, open);
    else
        layout_add_text(
            &panel, TONE_PLAIN, "", TONE_PLAIN,
            planlatch_text_of(
                draft_has_words(open->draft)
                    ? "The agent gets what you wrote, and revises its plan."
                    : "With no feedback the agent stops and waits for you. f adds some."));
    if (!open->answering.approves && open_plan_has_view(open, VIEW_EDIT))
        layout_add_text(&panel, TONE_PLAIN, "", TONE_WARNING,
                        planlatch_text_of("Your edit is not sent with a rejection."));

    int height = (int)panel.count < bottom - highest - 1 ? (int)panel.count : bottom - highest - 1;
    if (height < 1)
        return bottom;
    screen_scroll_to(chosen_row, panel.count, height, &top);
    AUTO_STYLED struct styled title = {0};
    styled_take(&title, (open->answering.approves ? TONE_GOOD : TONE_BAD) | LOOK_BOLD,
                title_of(open));
    screen_put_rule(bottom - height - 1, &title);
    for (int i = 0; i < height; i++)
        screen_put_row(bottom - height + i, 1, &panel, top + (size_t)i, 0);
    open->answering.drawn = true;
    return bottom - height - 1;
}
