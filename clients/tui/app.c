#include "app.h"

#include "clients/base/daemon/record.h"
#include "frame.h"
#include "jump.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "screen.h"

#include <ctype.h>

void app_init(struct app *app, int64_t (*now)(void)) {
    app->context.now = now;
    lists_init(&app->lists, &app->context);
}

/* A draft takes a paste in pieces, not by the character: it may be a megabyte long. */
static void take_paste(struct app *app) {
    if (app->context.input.has_new_paste && app->panel)
        panel_take_input(app->panel, false);
    app->context.input.has_new_paste = false;
}

void app_deinit(struct app *app) {
    struct context *context = &app->context;
    take_paste(app);
    panel_free(TAKE(app->panel));
    context_hand_on_drafts(context, NULL);
    context_save_drafts(context);
    drafts_free(context->drafts);
    lists_deinit(&app->lists);
    input_close(&context->input);
    styled_deinit(&context->notice);
    json_decref(context->problems);
    json_decref(app->guard.shown);
}

static int view_scopes(const struct app *app) {
    return app->panel ? panel_scopes(app->panel) : lists_scopes(&app->lists);
}

static const json_t *current_record(const struct app *app) {
    return app->panel ? app->panel->record : lists_selected(&app->lists);
}

/* The guard's subject. An item has the same in the list and in its panel, if they show the same. */
static json_t *subject_of(const struct app *app) {
    if (app->helping || !frame_fits())
        return NULL;
    json_t *subject = app->panel ? panel_subject(app->panel) : lists_subject(&app->lists);
    static const char *const names[] = {"requestId", "digest", "nonce",  "goneAt",
                                        "ref",       "id",     "turnId", "work"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        json_object_set(subject, names[i], json_object_get(current_record(app), names[i]));
    return subject;
}

/* For NULL, what is shown stays. */
static bool show(struct app *app, struct panel *panel) {
    if (panel) {
        panel_free(app->panel);
        app->panel = panel;
    }
    return panel != NULL;
}

static bool open_item(struct app *app, const json_t *listed) {
    return show(app, panel_new(&app->context, record_id(listed), listed));
}

/* Opens what it asks. A turn that has to be brought back takes the session's place when it comes.
 */
static bool open_session(struct app *app, json_t *session) {
    struct context *context = &app->context;
    if (record_is_unseen(session))
        lists_request(&app->lists, (struct request){.name = REQUEST_SEEN});
    const json_t *item = context_item_of(context, session, KIND_ANY);
    if (item)
        return open_item(app, item);
    if (record_can_reopen(session)) {
        struct planlatch_error error;
        json_auto_t *result =
            feed_call_new(&context->feed, "session.reopen", record_session_target(session), &error);
        if (!result)
            context_notice(context, TONE_BAD, error.message);
    }
    return show(app, panel_new_of_session(context, session));
}

static void open_to_stop(struct app *app) {
    json_t *session = context_session_of(&app->context, current_record(app));
    enum session_state state = session_state_of(session);
    if (record_can_stop(session))
        show(app, panel_new_of_session(&app->context, session));
    else
        context_notice(&app->context, TONE_WARNING,
                       state == SESSION_WORKING || state == SESSION_WAITING
                           ? "This agent can only be stopped in its own terminal: t goes there."
                           : "It has no turn under way to stop.");
}

/* Never while a box, the help or a begun answer has the keys. */
static void follow_session(struct app *app) {
    if (!app->panel || !app->panel->follows_session || app->panel->intent || app->helping ||
        app->context.input.purpose || !app->context.feed.online)
        return;
    const json_t *newer = panel_newer(app->panel);
    if (!record_is_turn(newer) || !open_item(app, newer))
        return;
    styled_deinit(&app->context.notice);
    lists_refresh(&app->lists);
}

static void continue_in_editor(struct context *context) {
    AUTO_EDIT struct edit edit = {0};
    enum edit_result result = context_edit(context, buffer_text(&context->input.text), &edit);
    if (result == EDIT_CHANGED) {
        /* The first line keeps its indentation. */
        struct planlatch_text text = file_text(&edit.contents), words = planlatch_text_trim(text);
        for (; words.length && words.data > text.data && isblank((unsigned char)words.data[-1]);
             words.length++)
            words.data--;
        input_set(&context->input, words);
    }
    if (result == EDIT_UNCHANGED) {
        AUTO_FREE char *text = alloc_format("The editor saved no change to %s.", edit.path);
        context_notice(context, TONE_WARNING, text);
    }
}

static void request_in_box(struct app *app, struct request request) {
    struct input *input = &app->context.input;
    if (request.name == REQUEST_PASTE) {
        input_paste(input, request.key);
        return;
    }
    bool ends = request.name == REQUEST_END_TYPING;
    if (request.name == REQUEST_TYPE_IN_EDITOR)
        continue_in_editor(&app->context);
    else if (request.name == REQUEST_TYPE)
        input_press(input, request.key);
    else if (app->panel && (request.name == REQUEST_PAGE_UP || request.name == REQUEST_PAGE_DOWN))
        panel_scroll(app->panel, request);

    if (app->panel)
        panel_take_input(app->panel, ends);
    else if (ends)
        lists_search(&app->lists, buffer_text(&input->text));
    if (ends)
        input_close(input);
}

static void request_in_panel(struct app *app, struct request request) {
    enum panel_next next = panel_request(app->panel, request);
    const json_t *newer = next == PANEL_OPEN_NEWER ? panel_newer(app->panel) : NULL;
    if (newer && open_item(app, newer))
        lists_refresh(&app->lists);
    if (next == PANEL_ANSWERED)
        lists_forget(&app->lists, app->panel->record);
    if (next == PANEL_SENT_BACK)
        lists_await_revision(&app->lists, app->panel->record);
    if (next != PANEL_STAY && next != PANEL_OPEN_NEWER)
        panel_free(TAKE(app->panel));
}

static void answer_from_lists(struct app *app, struct request request) {
    json_t *record = lists_selected(&app->lists);
    json_auto_t *marked = lists_marked_count(&app->lists) ? lists_marked(&app->lists) : NULL;
    bool is_open = false;
    if (marked)
        is_open = show(app, panel_new_of_several(&app->context, marked));
    else if (record_session_ref(record) && json_object_get(record, "turnRequestId"))
        is_open = open_session(app, record) && record_is_turn(app->panel->record);
    else if (record_session_ref(record))
        context_notice(&app->context, TONE_PLAIN, "Open the session first, with Enter.");
    else if (record_state(record) && form_kind_of(record)->is_document)
        context_notice(&app->context, TONE_PLAIN, "Open the plan first, with Enter.");
    else if (record_state(record))
        is_open = open_item(app, record);
    if (is_open)
        request_in_panel(app, request);
}

static void request_in_lists(struct app *app, struct request request) {
    json_t *record = lists_selected(&app->lists);
    if (request.rules & BEGINS_ANSWER)
        answer_from_lists(app, request);
    else if (request.name == REQUEST_START)
        show(app, panel_new_to_start(&app->context, record));
    else if (request.name == REQUEST_OPEN && record_session_ref(record))
        open_session(app, record);
    else if (request.name == REQUEST_OPEN && record_state(record))
        open_item(app, record);
    else
        lists_request(&app->lists, request);
}

static void carry_out(struct app *app, struct request request) {
    struct context *context = &app->context;
    if (request.name == REQUEST_STRAY_TEXT)
        context_notice(context, TONE_WARNING,
                       "Text is ignored here, until you pause. ? shows the keys.");
    if (request.name == REQUEST_TOO_SOON)
        context_notice(context, TONE_WARNING,
                       "That came too soon after a key or a change. Look, then press it again.");
    app->quitting |= request.name == REQUEST_QUIT;
    app->helping ^= request.name == REQUEST_HELP;
    app->quitting |= jump_request(context, current_record(app), request) && app->closes_on_jump;
    if (request.name == REQUEST_STOP)
        open_to_stop(app);
    if (context->input.purpose)
        request_in_box(app, request);
    else if (app->panel)
        request_in_panel(app, request);
    else
        request_in_lists(app, request);
}

void app_press(struct app *app, int key, bool pasted) {
    if (!pasted)
        take_paste(app);
    styled_deinit(&app->context.notice);
    int scopes = app->context.input.purpose ? IN_BOX : app->helping ? IN_HELP : view_scopes(app);
    struct request request = request_of(scopes, key, pasted);
    json_t *subject = request.rules & PAUSE_BEFORE ? subject_of(app) : NULL;
    carry_out(app, guard_admit(&app->guard, request, subject, app->context.now()));
}

static bool rings(const json_t *notification) {
    const json_t *record = json_object_get(notification, "params");
    return fields_is(notification, "method", "item.asked") &&
           record_group(record) != GROUP_FINISHED &&
           !fields_is_true(json_object_get(record, "ask"), "quiet");
}

void app_follow(struct app *app, const json_t *notification) {
    take_paste(app);
    if (!notification)
        context_save_drafts(&app->context);
    if (rings(notification) && app->has_caught_up)
        screen_ring();
    app->has_caught_up |= !notification;
    lists_follow(&app->lists, notification);
    if (app->panel)
        panel_follow(app->panel, notification);
}

static void draw_panes(struct app *app) {
    int bottom = frame_draw(&app->context, app->panel ? app->panel->kind->key_hints(app->panel)
                                                      : lists_key_hints(&app->lists));
    if (!app->panel)
        bottom = frame_draw_problems(&app->context, bottom);
    if (screen_is_wide()) {
        screen_put_divider(bottom);
        screen_use(PANE_LIST);
        if (!app->panel || !app->panel->kind->draw_aside ||
            !app->panel->kind->draw_aside(app->panel, bottom))
            lists_draw_alone(&app->lists, bottom);
    }
    screen_use(PANE_ITEM);
    if (app->panel)
        panel_draw(app->panel, bottom);
    else if (screen_is_wide())
        lists_draw_preview(&app->lists, bottom);
    else
        lists_draw(&app->lists, bottom);
}

static void draw(struct app *app) {
    screen_clear();
    screen_use(PANE_WHOLE);
    if (!frame_fits())
        frame_draw_too_small();
    else if (app->helping)
        frame_draw_help(view_scopes(app));
    else
        draw_panes(app);
    screen_use(PANE_ITEM); /* keys lay an item out too */
    screen_show();
    struct inbox_counts counts = lists_count(&app->lists);
    screen_set_title(counts.waiting, counts.finished);
    guard_note_shown(&app->guard, subject_of(app), app->context.now());
}

int64_t app_update(struct app *app) {
    struct context *context = &app->context;
    take_paste(app);
    if (app->guard.held.name)
        carry_out(app, guard_release(&app->guard, subject_of(app), context->now()));
    if (context->read_failure.code && context->now() >= context->retry_at) {
        context->read_failure.code = 0;
        styled_deinit(&context->notice);
        app_follow(app, NULL);
    }
    if (app->panel && app->panel->kind->poll)
        app->panel->kind->poll(app->panel);
    context_hand_on_drafts(context,
                           app->panel && context->input.purpose ? app->panel->draft : NULL);
    follow_session(app);
    int64_t next_save = drafts_save(context->drafts, &context->feed, DRAFTS_DUE);
    if (app->first_id && context->feed.online)
        show(app, panel_new(context, TAKE(app->first_id), NULL));
    if (app->panel)
        panel_take_draft(app->panel);
    if (screen_is_wide() || !app->panel)
        lists_refresh(&app->lists);
    draw(app);
    return app->guard.held.name && app->guard.run_ends_at < next_save ? app->guard.run_ends_at
                                                                      : next_save;
}
