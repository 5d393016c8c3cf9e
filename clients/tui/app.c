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

void app_deinit(struct app *app) {
    struct context *context = &app->context;
    panel_free(TAKE(app->panel));
    context_save_drafts(context);
    drafts_free(context->drafts);
    lists_deinit(&app->lists);
    input_close(&context->input);
    styled_deinit(&context->notice);
    json_decref(app->guard.shown);
}

static int view_scopes(const struct app *app) {
    if (app->panel)
        return panel_scopes(app->panel);
    return IN_LIST | (record_session_ref(lists_selected(&app->lists)) ? ON_SESSION : 0);
}

static const json_t *current_record(const struct app *app) {
    return app->panel ? app->panel->record : lists_selected(&app->lists);
}

/* The guard's subject. An item has the same in the list and in its panel, if they show the same. */
static json_t *subject_of(const struct app *app) {
    if (app->helping || !frame_fits())
        return NULL;
    json_t *subject = app->panel ? panel_subject(app->panel) : lists_subject(&app->lists);
    static const char *const names[] = {"requestId", "digest", "nonce", "ref", "id"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        json_object_set(subject, names[i], json_object_get(current_record(app), names[i]));
    return subject;
}

static bool open_item(struct app *app, const char *id, const json_t *listed) {
    struct panel *panel = panel_new(&app->context, id, listed);
    if (panel) {
        panel_free(app->panel);
        app->panel = panel;
    }
    return panel != NULL;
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
    bool ends = request.name == REQUEST_END_TYPING;
    if (request.name == REQUEST_TYPE_IN_EDITOR)
        continue_in_editor(&app->context);
    else if (request.name == REQUEST_TYPE)
        input_press(input, request.key);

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
    if (newer)
        open_item(app, record_id(newer), newer);
    if (next == PANEL_ANSWERED)
        lists_forget(&app->lists, app->panel->record);
    if (next == PANEL_SENT_BACK)
        lists_await_revision(&app->lists, app->panel->record);
    if (next != PANEL_STAY && next != PANEL_OPEN_NEWER)
        panel_free(TAKE(app->panel));
}

static void request_in_lists(struct app *app, struct request request) {
    const json_t *record = lists_selected(&app->lists);
    bool answers = request.rules & BEGINS_ANSWER;
    if (!record_state(record) || (!answers && request.name != REQUEST_OPEN))
        lists_request(&app->lists, request);
    else if (answers && form_kind_of(record)->is_document)
        context_notice(&app->context, TONE_PLAIN, "Open the plan first, with Enter.");
    else if (open_item(app, record_id(record), record) && answers)
        request_in_panel(app, request);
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
    if (context->input.purpose)
        request_in_box(app, request);
    else if (app->panel)
        request_in_panel(app, request);
    else
        request_in_lists(app, request);
}

void app_press(struct app *app, int key, bool pasted) {
    styled_deinit(&app->context.notice);
    int scopes = app->context.input.purpose ? IN_BOX : app->helping ? IN_HELP : view_scopes(app);
    struct request request = request_of(scopes, key, pasted);
    json_t *subject = request.rules & PAUSE_BEFORE ? subject_of(app) : NULL;
    carry_out(app, guard_admit(&app->guard, request, subject, app->context.now()));
}

void app_follow(struct app *app, const json_t *notification) {
    if (!notification)
        context_save_drafts(&app->context);
    if (fields_is(notification, "method", "item.asked") && app->has_caught_up)
        screen_ring();
    app->has_caught_up |= !notification;
    lists_follow(&app->lists, notification);
    if (app->panel)
        panel_follow(app->panel, notification);
}

static void draw_panes(struct app *app) {
    int bottom = frame_draw(&app->context, app->panel ? app->panel->kind->key_hints(app->panel)
                                                      : lists_key_hints(&app->lists));
    if (screen_is_wide()) {
        screen_put_divider(bottom);
        screen_use(PANE_LIST);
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
    screen_set_title(lists_waiting_count(&app->lists));
    guard_note_shown(&app->guard, subject_of(app), app->context.now());
}

int64_t app_update(struct app *app) {
    struct context *context = &app->context;
    if (app->guard.held.name)
        carry_out(app, guard_release(&app->guard, subject_of(app), context->now()));
    if (context->read_failure.code && context->now() >= context->retry_at) {
        context->read_failure.code = 0;
        styled_deinit(&context->notice);
        app_follow(app, NULL);
    }
    if (app->panel && app->panel->kind->poll)
        app->panel->kind->poll(app->panel);
    int64_t next_save = drafts_save(context->drafts, &context->feed, DRAFTS_DUE);
    if (app->first_id && context->feed.online)
        open_item(app, TAKE(app->first_id), NULL);
    if (app->panel)
        panel_take_draft(app->panel);
    if (screen_is_wide() || !app->panel)
        lists_refresh(&app->lists);
    draw(app);
    return app->guard.held.name && app->guard.run_ends_at < next_save ? app->guard.run_ends_at
                                                                      : next_save;
}
