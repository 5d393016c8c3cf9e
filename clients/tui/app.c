#include "app.h"

#include "answering.h"
#include "clients/base/record.h"
#include "frame.h"
#include "lists_draw.h"
#include "open_plan_draw.h"
#include "open_plan_keys.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "screen.h"

#include <ctype.h>

void app_init(struct app *app) {
    app->context.picks = json_object();
    lists_init(&app->lists, &app->context);
}

void app_deinit(struct app *app) {
    struct context *context = &app->context;
    open_plan_free(TAKE(app->open));
    open_ask_free(TAKE(app->ask));
    json_decref(context->picks);
    drafts_save(context->drafts, &context->feed, DRAFTS_ALL);
    drafts_free(context->drafts);
    lists_deinit(&app->lists);
    input_close(&context->input);
    styled_deinit(&context->notice);
}

static void open_plan(struct app *app, const json_t *record) {
    struct open_plan *opened = open_plan_new(&app->context, record_id(record));
    if (!opened)
        return;
    open_plan_free(app->open);
    app->open = opened;
}

static void continue_in_editor(struct context *context) {
    AUTO_EDIT struct edit edit = {0};
    drafts_save(context->drafts, &context->feed, DRAFTS_ALL);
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

static void press_in_input(struct app *app, int key, bool pasted) {
    struct input *input = &app->context.input;
    bool closes = !pasted && (key == PRESS_ENTER || key == PRESS_ESCAPE);
    if (key == PRESS_CONTROL('x') && !pasted)
        continue_in_editor(&app->context);
    else if (key == PRESS_ESCAPE && input_is_search(input->purpose))
        input_set(input, planlatch_text_of(""));
    else if (!closes)
        input_press(input, key);

    if (app->ask)
        open_ask_take_input(app->ask);
    else if (app->open)
        open_plan_take_input(app->open, closes);
    else if (closes)
        lists_search(&app->lists, buffer_text(&input->text));
    if (closes)
        input_close(input);
}

static void press_in_panel(struct app *app, int key) {
    enum answering_result result = answering_press(app->open, key);
    if (result == ANSWERING_NOT_SENT)
        return;
    if (result == ANSWERING_SENT_BACK)
        lists_await_revision(&app->lists, app->open->record);
    else
        lists_forget(&app->lists, app->open->record);
    open_plan_free(TAKE(app->open));
}

static void press_in_plan(struct app *app, int key) {
    enum open_plan_next next = open_plan_press(app->open, key);
    if (next == OPEN_PLAN_CLOSE)
        open_plan_free(TAKE(app->open));
    else if (next == OPEN_PLAN_OPEN_NEWER)
        open_plan(app, open_plan_newer(app->open));
}

static void press_in_ask(struct app *app, int key) {
    enum open_ask_next next = open_ask_press(app->ask, key);
    if (next == OPEN_ASK_DONE)
        lists_forget(&app->lists, app->ask->record);
    if (next != OPEN_ASK_STAY)
        open_ask_free(TAKE(app->ask));
}

static void open_item(struct app *app, const json_t *record) {
    if (kind_of(record) == KIND_PLAN)
        open_plan(app, record);
    else
        app->ask = open_ask_new(&app->context, record, app->lists.ready_at);
}

static void open_first_item(struct app *app) {
    struct planlatch_error error;
    json_auto_t *record =
        feed_call_new(&app->context.feed, "item.get",
                      json_pack("{ss}", "requestId", TAKE(app->first_id)), &error);
    if (record)
        open_item(app, record);
    else
        context_notice(&app->context, TONE_BAD, error.message);
}

static void press_in_lists(struct app *app, int key) {
    enum lists_next next = lists_press(&app->lists, key);
    app->quitting |= next == LISTS_QUIT;
    if (next != LISTS_OPEN_SELECTED && next != LISTS_OPEN_WITH_KEY)
        return;
    open_item(app, lists_selected(&app->lists));
    if (app->ask && next == LISTS_OPEN_WITH_KEY)
        press_in_ask(app, key);
}

void app_press(struct app *app, int key, bool pasted) {
    styled_deinit(&app->context.notice);
    if (app->context.input.purpose)
        press_in_input(app, key, pasted);
    else if (pasted)
        context_notice(&app->context, TONE_WARNING, "Pasted text is ignored here.");
    else if (app->helping || key == '?')
        app->helping = !app->helping;
    else if (app->ask)
        press_in_ask(app, key);
    else if (!app->open)
        press_in_lists(app, key);
    else if (app->open->answering.open)
        press_in_panel(app, key);
    else
        press_in_plan(app, key);
}

void app_follow(struct app *app, const json_t *notification) {
    if (!notification)
        drafts_save(app->context.drafts, &app->context.feed, DRAFTS_ALL);
    if (fields_is(notification, "method", "item.asked") && app->has_caught_up)
        screen_ring();
    app->has_caught_up |= !notification;
    lists_follow(&app->lists, notification);
    if (app->open)
        open_plan_follow(app->open, notification);
    if (app->ask)
        open_ask_follow(app->ask, notification);
}

static void draw_panes(struct app *app) {
    int bottom = frame_draw(&app->context, app->ask    ? open_ask_key_hints(app->ask)
                                           : app->open ? open_plan_key_hints(app->open)
                                                       : lists_key_hints(&app->lists));
    if (screen_is_wide()) {
        screen_put_divider(bottom);
        screen_use(PANE_LIST);
        lists_draw_alone(&app->lists, bottom);
    }
    screen_use(PANE_ITEM);
    if (app->ask)
        open_ask_draw(app->ask, bottom);
    else if (app->open)
        open_plan_draw(app->open, bottom);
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
        frame_draw_help();
    else
        draw_panes(app);
    screen_use(PANE_ITEM); /* keys lay an item out too */
    screen_show();
    screen_set_title(lists_waiting_count(&app->lists));
}

int64_t app_update(struct app *app) {
    if (app->open)
        open_plan_take_late_edit(app->open);
    int64_t next_save = drafts_save(app->context.drafts, &app->context.feed, DRAFTS_DUE);
    if (app->first_id && app->context.feed.online)
        open_first_item(app);
    if (app->open) {
        open_plan_update_input(app->open);
        answering_before_frame(app->open);
    }
    if (app->ask)
        app->ask->is_on_screen = false; /* until this frame shows it */
    if (screen_is_wide() || !(app->open || app->ask))
        lists_refresh(&app->lists);
    draw(app);
    return next_save;
}
