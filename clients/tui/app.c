#include "app.h"

#include "clients/base/complain.h"
#include "clients/base/editor.h"
#include "clients/view/safe_text.h"
#include "open_plan.h"
#include "proto/support/deadline.h"
#include "run.h"

#include <signal.h>
#include <sys/eventfd.h>

#define REDRAW_AGES_MS 1000
#define EVENTS_PER_FRAME 2000

static int stop_fd = -1;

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
    if (key == PRESS_RESIZE)
        return;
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

/* Gives the last event: IDLE, FAILED, or another if more are waiting. */
static enum feed_event follow_feed(struct app *app, struct planlatch_error *error) {
    enum feed_event event = FEED_IDLE;
    for (int i = 0; i < EVENTS_PER_FRAME; i++) {
        json_auto_t *notification = NULL;
        event = feed_step(&app->feed, &notification, error);
        if (event == FEED_IDLE || event == FEED_FAILED)
            break;
        if (event == FEED_ONLINE)
            drafts_save(app->drafts, &app->feed, true);
        lists_follow(app, notification);
        if (app->open)
            open_plan_follow(app, notification);
    }
    return event;
}

static bool run(struct app *app, struct planlatch_error *error) {
    while (!app->quitting) {
        bool pasted;
        for (int key; !app->quitting && (key = screen_next_key(&pasted)) != PRESS_NONE;)
            press(app, key, pasted);
        enum feed_event event = follow_feed(app, error);
        if (event == FEED_FAILED)
            return false;
        uint64_t calls = app->feed.calls;
        int64_t next_save = drafts_save(app->drafts, &app->feed, false);
        app_draw(app);

        /* A call may have set notifications aside, and those would wake no poll. */
        bool busy = event != FEED_IDLE || calls != app->feed.calls;
        struct pollfd ready[] = {
            {STDIN_FILENO, POLLIN, 0}, {stop_fd, POLLIN, 0}, planlatch_link_pollfd(app->feed.link)};
        int timeout =
            timeout_sooner(planlatch_link_timeout(app->feed.link), deadline_left(next_save));
        poll(ready, COUNT_OF(ready),
             busy || app->quitting ? 0 : timeout_sooner(timeout, REDRAW_AGES_MS));
        app->quitting |= (ready[0].revents & (POLLHUP | POLLERR)) || ready[1].revents;
    }
    return true;
}

static void on_stop_signal(int number) {
    (void)number;
    uint64_t one = 1;
    (void)!write(stop_fd, &one, sizeof one);
}

int tui_run(const char *socket) {
    struct planlatch_error error;
    struct app app = {0};
    bool ok = feed_open(&app.feed, socket, "planlatch-tui", &error);
    stop_fd = eventfd(0, EFD_CLOEXEC);
    signal(SIGTERM, on_stop_signal);
    signal(SIGHUP, on_stop_signal);
    signal(SIGINT, on_stop_signal);
    if (ok && screen_open()) {
        lists_init(&app.lists);
        ok = run(&app, &error);
        screen_close();
        open_plan_close(&app);
        drafts_save(app.drafts, &app.feed, true);
        drafts_free(app.drafts);
        lists_deinit(&app.lists);
        input_close(&app.input);
        styled_deinit(&app.notice);
    } else if (ok) {
        ok = planlatch_fail(&error, PLANLATCH_ERROR_SYSTEM,
                            "this terminal is unknown here; try TERM=xterm-256color");
    }
    feed_deinit(&app.feed);
    return ok ? EXIT_SUCCESS : complain_of(&error);
}
