#include "app.h"

#include "clients/base/complain.h"
#include "clients/base/editor.h"
#include "clients/base/loop.h"
#include "clients/view/safe_text.h"
#include "open_plan.h"
#include "proto/support/deadline.h"
#include "run.h"

#include <signal.h>

#define REDRAW_AGES_MS 1000

void app_notice(struct app *app, enum tone tone, const char *text) {
    styled_deinit(&app->notice);
    styled_take(&app->notice, (int)tone | LOOK_BOLD, safe_line(planlatch_text_of(text)));
}

bool app_edit(struct app *app, struct planlatch_text text, struct buffer *edited) {
    drafts_save(app->drafts, &app->feed, true);
    struct planlatch_error error;
    AUTO_CONTENTS struct file_contents contents = {0};
    screen_suspend();
    bool ok = editor_run(text, &contents, &error);
    screen_resume();
    if (ok)
        buffer_add(edited, file_text(&contents));
    else
        app_notice(app, TONE_BAD, error.message);
    return ok;
}

static void press_in_input(struct app *app, int key, bool pasted) {
    struct input *input = &app->input;
    bool closes = !pasted && (key == PRESS_ENTER || key == PRESS_ESCAPE);
    AUTO_BUFFER struct buffer edited = {0};
    if (key == PRESS_CONTROL('x') && !pasted && app_edit(app, buffer_text(&input->text), &edited))
        input_set(input, planlatch_text_trim(buffer_text(&edited)));
    else if (key == PRESS_ESCAPE && input->purpose <= INPUT_PLAN_SEARCH)
        input_set(input, planlatch_text_of(""));
    else if (!closes)
        input_press(input, key);

    if (input->purpose != INPUT_LIST_SEARCH)
        open_plan_take_input(app, closes);
    else if (closes)
        lists_search(app, buffer_text(&input->text));
    if (closes)
        input_close(input);
}

static void press(struct app *app, int key, bool pasted) {
    styled_deinit(&app->notice);
    if (app->input.purpose)
        press_in_input(app, key, pasted);
    else if (pasted)
        app_notice(app, TONE_WARNING, "Pasted text is ignored here.");
    else if (app->helping || key == '?')
        app->helping = !app->helping;
    else if (app->open)
        open_plan_press(app, key);
    else
        lists_press(app, key);
}

/* One run of the inbox, on its loop. */
struct run {
    struct app app;
    uv_loop_t loop;
    uv_poll_t keyboard;
    uv_timer_t wake;
    uv_signal_t signals[4];
    bool failed;
};

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct run *run = context;
    struct app *app = &run->app;
    uv_stop(&run->loop); /* to draw before it waits again */
    if (event == FEED_FAILED) {
        run->failed = app->quitting = true;
        return;
    }
    if (event == FEED_ONLINE)
        drafts_save(app->drafts, &app->feed, true);
    lists_follow(app, notification);
    if (app->open)
        open_plan_follow(app, notification);
}

static void on_keyboard(uv_poll_t *keyboard, int status, int events) {
    struct app *app = keyboard->data;
    app->quitting |= status < 0 || events & UV_DISCONNECT;
    bool pasted;
    for (int key; !app->quitting && (key = screen_next_key(&pasted)) != PRESS_NONE;)
        press(app, key, pasted);
}

static void on_signal(uv_signal_t *handle, int number) {
    struct app *app = handle->data;
    if (number == SIGWINCH)
        screen_resize();
    else
        app->quitting = true;
}

static void on_wake(uv_timer_t *wake) {
    uv_stop(wake->loop);
}

static void run_until_quit(struct run *run) {
    struct app *app = &run->app;
    while (!app->quitting) {
        int64_t next_save = drafts_save(app->drafts, &app->feed, false);
        app_draw(app);
        uv_update_time(&run->loop);
        uv_timer_start(&run->wake, on_wake,
                       (uint64_t)timeout_sooner(deadline_left(next_save), REDRAW_AGES_MS), 0);
        uv_run(&run->loop, UV_RUN_ONCE);
    }
}

static bool run_on_screen(struct run *run, struct planlatch_error *error) {
    static const int signals[COUNT_OF(run->signals)] = {SIGTERM, SIGHUP, SIGINT, SIGWINCH};
    struct app *app = &run->app;
    /* First, because curses takes the signals that have no handler yet. */
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        run->signals[i].data = app;
        uv_signal_init(&run->loop, &run->signals[i]);
        uv_signal_start(&run->signals[i], on_signal, signals[i]);
    }
    if (!screen_open())
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "this terminal is unknown here; try TERM=xterm-256color");
    run->keyboard.data = app;
    loop_poll_stream(&run->loop, &run->keyboard, STDIN_FILENO, UV_READABLE | UV_DISCONNECT,
                     on_keyboard);
    uv_timer_init(&run->loop, &run->wake);
    lists_init(&app->lists);
    run_until_quit(run);
    screen_close();
    open_plan_close(app);
    drafts_save(app->drafts, &app->feed, true);
    drafts_free(app->drafts);
    lists_deinit(&app->lists);
    input_close(&app->input);
    styled_deinit(&app->notice);
    return true;
}

int tui_run(const char *socket) {
    struct planlatch_error error;
    struct run run = {0};
    if (!loop_open(&run.loop, &error))
        return complain_of(&error);
    int status = EXIT_SUCCESS;
    run.failed = !feed_start(&run.app.feed, &run.loop, socket, "planlatch-tui", on_feed, &run);
    if (!run.failed && !run_on_screen(&run, &error))
        status = complain_of(&error);
    if (run.failed)
        status = complain_of(&run.app.feed.error);
    feed_stop(&run.app.feed);
    loop_close(&run.loop);
    return status;
}
