#include "run.h"

#include "app.h"
#include "clients/base/complain.h"
#include "clients/base/services/service_status.h"
#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "proto/support/deadline.h"
#include "screen.h"

#define REDRAW_AGES_MS 1000
#define READ_PROBLEMS_MS 2000

static const int handled_signals[] = {SIGTERM, SIGHUP, SIGINT, SIGWINCH, SIGCONT};

struct run {
    struct app app;
    uv_loop_t loop;
    uv_timer_t wake, read_problems;
    uv_signal_t signals[COUNT_OF(handled_signals)];
    bool feed_failed;
};

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct run *run = context;
    uv_stop(&run->loop); /* to draw before it waits again */
    if (event == FEED_FAILED)
        run->feed_failed = run->app.quitting = true;
    else
        app_follow(&run->app, notification);
}

static void on_keyboard(void *context) {
    struct app *app = context;
    app->quitting |= poll(&(struct pollfd){.fd = STDIN_FILENO}, 1, 0) > 0; /* it has hung up */
    bool pasted;
    for (int key; !app->quitting && (key = screen_next_key(&pasted)) != PRESS_NONE;)
        app_press(app, key, pasted);
}

static void on_signal(uv_signal_t *handle, int number) {
    struct app *app = handle->data;
    if (number == SIGWINCH)
        screen_resize();
    else if (number == SIGCONT)
        guard_note_shown(&app->guard, NULL, app->context.now());
    else
        app->quitting = true;
}

static void on_wake(uv_timer_t *wake) {
    uv_stop(wake->loop);
}

static void on_read_problems(uv_timer_t *timer) {
    struct context *context = timer->data;
    json_decref(context->problems);
    context->problems = service_status_problems(context->socket);
}

static void run_until_quit(struct run *run) {
    struct fd_watch *keyboard = fd_watch_new(&run->loop, STDIN_FILENO, on_keyboard, &run->app);
    fd_watch_set(keyboard, POLLIN);
    uv_timer_init(&run->loop, &run->wake);
    run->read_problems.data = &run->app.context;
    uv_timer_init(&run->loop, &run->read_problems);
    uv_timer_start(&run->read_problems, on_read_problems, 0, READ_PROBLEMS_MS);
    while (!run->app.quitting) {
        int delay = timeout_sooner(deadline_left(app_update(&run->app)), REDRAW_AGES_MS);
        if (run->app.quitting)
            break;
        uv_update_time(&run->loop);
        uv_timer_start(&run->wake, on_wake, (uint64_t)delay, 0);
        uv_run(&run->loop, UV_RUN_ONCE);
    }
    fd_watch_free(keyboard);
}

static int64_t now(void) {
    return deadline_in(0);
}

static int run_on_screen(struct run *run) {
    /* The handlers come first, because curses takes the signals that have none yet. */
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        run->signals[i].data = &run->app;
        uv_signal_init(&run->loop, &run->signals[i]);
        uv_signal_start(&run->signals[i], on_signal, handled_signals[i]);
    }
    if (!screen_open()) {
        complain("this terminal is unknown here; try TERM=xterm-256color");
        return EXIT_USAGE;
    }
    app_init(&run->app, now);
    run_until_quit(run);
    screen_close();
    app_deinit(&run->app);
    return run->feed_failed ? complain_of(&run->app.context.feed.error) : EXIT_SUCCESS;
}

int tui_run(const char *socket, const char *first_id, bool closes_on_jump) {
    struct planlatch_error error;
    struct run run = {
        .app = {.first_id = first_id, .closes_on_jump = closes_on_jump, .context.socket = socket}};
    if (!loop_open(&run.loop, &error))
        return complain_of(&error);
    struct feed *feed = &run.app.context.feed;
    bool started = feed_start(feed, &run.loop, socket, "planlatch-tui", on_feed, &run);
    int status = started ? run_on_screen(&run) : complain_of(&feed->error);
    feed_stop(feed);
    loop_close(&run.loop);
    return status;
}
