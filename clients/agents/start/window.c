#include "window.h"

#include "clients/agents/kit/daemon/asking.h"
#include "clients/agents/kit/daemon/origin.h"
#include "clients/agents/kit/daemon/reporter.h"
#include "clients/base/complain.h"
#include "clients/base/system/json_socket.h"
#include "clients/base/system/loop.h"
#include "clients/base/system/program.h"
#include "proto/fields.h"
#include "proto/items/turn.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "tmux.h"
#include "worktree.h"

#include <errno.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/wait.h>

#define FIRST_MOMENT_MS 1000 /* the opener waits for so long, to hear of an agent that exits */
#define GRACE_MS 8000        /* an agent that has not begun by then is taken to be asking */
#define WAIT_WORDS "It has not begun. Its terminal may be asking whether to trust the folder"

struct window {
    json_t *request;
    int opener; /* -1 once it has had its reply */
    struct worktree worktree;
    pid_t agent;
    int status; /* as waitpid gives it */
    json_t *origin;
    int64_t started_at;
    struct reporter *stand_in; /* NULL once the agent has a session of its own */
    bool is_past_grace;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t child_changed;
};

static const char *requested(const struct window *window, const char *name) {
    return fields_peek(window->request, name).data;
}

static const char *program_of(const struct window *window) {
    return json_string_value(json_array_get(json_object_get(window->request, "words"), 0));
}

/* False if the opener has gone, or has had its reply. */
static bool reply(struct window *window, const json_t *json) {
    AUTO_CLOSE int opener = window->opener;
    window->opener = -1;
    return opener >= 0 && json_socket_send(opener, json);
}

static bool reply_with_error(struct window *window, const struct planlatch_error *error) {
    json_auto_t *json = json_pack("{so}", "error", planlatch_error_encode(error));
    return reply(window, json);
}

static void reply_with_place(struct window *window) {
    json_auto_t *place = json_copy(window->origin);
    origin_add(place);
    reply(window, place);
}

static bool choose_path(const struct window *window, struct planlatch_error *error) {
    AUTO_FREE char *own = alloc_string(planlatch_text_of(getenv("PATH")));
    const char *given = requested(window, "path");
    bool prefers_given = fields_is_true(window->request, "prefersPath");
    const char *const paths[] = {prefers_given ? given : own, prefers_given ? own : given};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        setenv("PATH", paths[i] ? paths[i] : "", 1);
        AUTO_FREE char *found = program_on_path(program_of(window));
        if (found)
            return true;
    }
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                          "%s is not on PATH, here or in tmux. If it is installed, run 'tmux "
                          "set-environment -g PATH \"$PATH\"' in a shell that finds it",
                          program_of(window));
}

static bool enter(const char *folder, struct planlatch_error *error) {
    setenv("PWD", folder, 1);
    return chdir(folder) == 0 || planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                                                "cannot work in %s: %s", folder, strerror(errno));
}

static bool prepare(struct window *window, struct planlatch_error *error) {
    const char *folder = requested(window, "cwd"), *branch = requested(window, "worktree");
    AUTO_FREE char *usual_socket = planlatch_socket_path(NULL, NULL);
    if (!usual_socket || !fields_is(window->request, "socket", usual_socket))
        setenv("PLANLATCH_SOCKET", requested(window, "socket"), 1);
    if (!enter(folder, error) || !choose_path(window, error) ||
        (branch && !worktree_add(&window->worktree, folder, branch, error)))
        return false;
    folder = branch ? window->worktree.folder : folder;
    window->origin = json_pack("{ss ss ss ss*}", "agent", requested(window, "agent"), "sessionId",
                               requested(window, "sessionId"), "cwd", folder, "prompt",
                               requested(window, "prompt"));
    return window->origin ? enter(folder, error)
                          : planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                                           "the worktree's path is not UTF-8");
}

/* As a shell runs a job: in the foreground, where the terminal's signals reach it alone. */
static _Noreturn void become_agent(const json_t *words) {
    char **argv = alloc_zeroed(json_array_size(words) + 1, sizeof *argv);
    for (size_t i = 0; i < json_array_size(words); i++)
        argv[i] = (char *)json_string_value(json_array_get(words, i));
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    tcsetpgrp(STDIN_FILENO, getpid());
    signal(SIGTTOU, SIG_DFL);
    execvp(argv[0], argv);
    fprintf(stderr, "cannot run %s: %s\n", argv[0], strerror(errno));
    _exit(127);
}

static void report_new(struct window *window, json_t *members) {
    json_auto_t *report = members;
    json_object_update(report, window->origin);
    fields_put_new(report, "standsInSince", planlatch_time_encode(window->started_at));
    reporter_update(window->stand_in, report);
}

static void on_grace_over(uv_timer_t *timer) {
    struct window *window = timer->data;
    window->is_past_grace = true;
    if (requested(window, "prompt"))
        report_new(window, json_pack("{ss ss}", "state", "waiting", "message", WAIT_WORDS));
}

static void on_first_moment_over(uv_timer_t *timer) {
    reply_with_place(timer->data);
    uv_timer_start(timer, on_grace_over, GRACE_MS - FIRST_MOMENT_MS, 0);
}

static void on_notification(void *context, const json_t *notification) {
    struct window *window = context;
    if (!fields_is(notification, "method", "session.replaced"))
        return;
    reporter_free(TAKE(window->stand_in));
    uv_timer_stop(&window->timer);
    reply_with_place(window);
}

static void on_child_changed(uv_signal_t *handle, int number) {
    (void)number;
    struct window *window = handle->data;
    if (waitpid(window->agent, &window->status, WNOHANG | WUNTRACED) != window->agent)
        return;
    /* After Ctrl+Z there is no shell to type `fg` into. */
    if (WIFSTOPPED(window->status))
        kill(-window->agent, SIGCONT);
    else
        uv_stop(&window->loop);
}

static bool run_agent(struct window *window, struct planlatch_error *error) {
    window->timer.data = window->child_changed.data = window;
    uv_timer_init(&window->loop, &window->timer);
    uv_signal_init(&window->loop, &window->child_changed);
    uv_signal_start(&window->child_changed, on_child_changed, SIGCHLD);
    window->started_at = planlatch_time_now();
    window->agent = fork();
    if (window->agent == 0)
        become_agent(json_object_get(window->request, "words"));
    if (window->agent < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot run %s: %s",
                              program_of(window), strerror(errno));
    window->stand_in =
        reporter_new(&window->loop, requested(window, "socket"), on_notification, window);
    bool has_work = requested(window, "prompt");
    report_new(window, json_pack("{ss ss}", "state", has_work ? "working" : "idle", "activity",
                                 has_work ? "Starting" : "Resumed, for a prompt in its terminal"));
    uv_update_time(&window->loop);
    uv_timer_start(&window->timer, on_first_moment_over, FIRST_MOMENT_MS, 0);
    uv_run(&window->loop, UV_RUN_DEFAULT);
    uv_timer_stop(&window->timer);
    uv_signal_stop(&window->child_changed);
    return true;
}

static void ignore_asking_event(void *context, enum asking_event event) {
    (void)context, (void)event;
}

static void leave_failed_turn(struct window *window, const char *words) {
    json_auto_t *params =
        json_pack("{ss sb s{ss so* ss}}", "kind", kind_name(KIND_TURN), "keep", true, "ask",
                  "outcome", turn_outcome_names[TURN_FAILED], "error",
                  turn_text_within(planlatch_text_of(words), TURN_ERROR_BYTES_MAX), "whyNoReply",
                  "The agent is not running.");
    json_object_update(params, window->origin);
    origin_add_prompt(params, fields_peek(window->origin, "prompt"));
    struct asking *asking =
        asking_start(&(struct asking_setup){&window->loop, requested(window, "socket"),
                                            asking_limits_while_idle(), ignore_asking_event, NULL},
                     params);
    asking_leave(asking);
    asking_free(asking);
}

/* The window is about to close, and with it what the agent said. */
static void explain_early_end(struct window *window) {
    int status = window->status;
    bool is_awaited = window->opener >= 0;
    /* A person who has said no to its dialog knows. */
    if (!is_awaited && ((window->is_past_grace && !status) || tmux_own_pane_is_watched()))
        return;
    AUTO_FREE char *screen = tmux_read_own_pane();
    AUTO_FREE char *said = alloc_string(planlatch_text_trim(planlatch_text_of(screen)));
    AUTO_FREE char *words = alloc_format(
        "%s %s %d before it began%s%s", program_of(window),
        WIFSIGNALED(status) ? "was ended by signal" : "exited with status",
        WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), *said ? ":\n\n" : "", said);
    struct planlatch_error error;
    program_fail_with_words(&error, words);
    if (is_awaited)
        worktree_undo(&window->worktree, true);
    if (reply_with_error(window, &error))
        return;
    leave_failed_turn(window, words);
    if (!is_awaited)
        worktree_undo(&window->worktree, false);
}

static int run(struct window *window) {
    struct planlatch_error error;
    if (!prepare(window, &error) || !run_agent(window, &error)) {
        worktree_undo(&window->worktree, true);
        reply_with_error(window, &error);
        return EXIT_FAILURE;
    }
    if (window->stand_in) {
        reporter_free(TAKE(window->stand_in));
        explain_early_end(window);
    }
    return WIFSIGNALED(window->status) ? 128 + WTERMSIG(window->status)
                                       : WEXITSTATUS(window->status);
}

int window_run(const char *address) {
    struct window window = {.opener = linux_private_connect(address, WINDOW_PATIENCE_SECONDS)};
    json_auto_t *request = window.request =
        window.opener < 0 ? NULL : json_socket_await(window.opener);
    struct planlatch_error error = {.message = "this is for 'planlatch start' to run"};
    if (!request || !loop_open(&window.loop, &error)) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    int status = run(&window);
    loop_close(&window.loop);
    worktree_deinit(&window.worktree);
    json_decref(window.origin);
    return status;
}
