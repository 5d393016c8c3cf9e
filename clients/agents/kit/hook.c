#include "hook.h"

#include "clients/base/file.h"
#include "clients/base/loop.h"
#include "json_text.h"
#include "proxy.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/framing.h>
#include <string.h>

#define EVENT_BYTES_MAX ((size_t)64 << 20)

json_t *hook_read_event(struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents input = {0};
    if (!file_read_fd(STDIN_FILENO, "the hook's input", EVENT_BYTES_MAX, &input, error) ||
        !proxy_check_absent(error))
        return NULL;
    return json_text_parse(file_text(&input), error);
}

void hook_reply_new(json_t *reply) {
    if (reply)
        file_write_json_new(STDOUT_FILENO, reply);
}

static void on_time_to_look(uv_timer_t *timer) {
    const struct hook_follower *follower = timer->data;
    if (!follower->look(follower->context, timer->loop, process_state(follower->agent)))
        uv_close((uv_handle_t *)timer, NULL);
}

static _Noreturn void follow(struct hook_follower follower) {
    /* An agent waits until a hook's output is closed, and may signal its process group. */
    setsid();
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    if (follower.title)
        uv_set_process_title(follower.title);

    uv_loop_t loop;
    if (!loop_open(&loop, NULL))
        _exit(EXIT_FAILURE);
    if (follower.begin)
        follower.begin(follower.context, &loop);
    uv_timer_t timer;
    uv_timer_init(&loop, &timer);
    timer.data = &follower;
    uv_timer_start(&timer, on_time_to_look, follower.every_ms, follower.every_ms);
    uv_run(&loop, UV_RUN_DEFAULT);
    _exit(EXIT_SUCCESS);
}

bool hook_leave_follower(const struct hook_follower *follower, struct planlatch_error *error) {
    pid_t child = fork();
    if (child == 0)
        follow(*follower);
    return child > 0 || planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "fork: %s", strerror(errno));
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    const struct hook_lifeline *lifeline = handle->data;
    lifeline->listener(lifeline->context, HOOK_SIGNALLED);
}

static void on_hang_up(void *context) {
    const struct hook_lifeline *lifeline = context;
    fd_watch_set(lifeline->output, 0);
    lifeline->listener(lifeline->context, HOOK_ORPHANED);
}

void hook_lifeline_start(struct hook_lifeline *lifeline, uv_loop_t *loop) {
    static const int numbers[COUNT_OF(lifeline->signals)] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(loop, &lifeline->signals[i]);
        lifeline->signals[i].data = lifeline;
        uv_signal_start(&lifeline->signals[i], on_signal, numbers[i]);
    }
    lifeline->output = fd_watch_new(loop, STDOUT_FILENO, on_hang_up, lifeline);
    fd_watch_set(lifeline->output, POLLHUP);
}

void hook_lifeline_stop(struct hook_lifeline *lifeline) {
    for (size_t i = 0; i < COUNT_OF(lifeline->signals); i++)
        uv_close((uv_handle_t *)&lifeline->signals[i], NULL);
    fd_watch_free(TAKE(lifeline->output));
}
