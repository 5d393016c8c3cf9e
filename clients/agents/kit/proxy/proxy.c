#include "proxy.h"

#include "clients/agents/kit/daemon/origin.h"
#include "clients/base/complain.h"
#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define AGENT_VARIABLE "PLANLATCH_AGENT_PID"

/* Moves a stream's bytes whenever its descriptors are ready. */
struct pump {
    struct stream *stream;
    struct fd_watch *from, *to; /* NULL once that end is closed */
};

/* One run of a proxy. */
struct running {
    struct proxy *proxy;
    struct pump to_agent, to_host;
    uv_prepare_t before_wait;

    /* Not uv_signal_t, which does not tell who sent a signal. */
    int signals;
    struct fd_watch *signal_watch; /* NULL unless the agent runs */
    sigset_t original_mask;
    pid_t agent; /* 0 for a tap */
    int status;
};

/* Any step of a stream may close a descriptor, which libuv must have let go of by then. */
static void pump_pause(struct pump *pump) {
    if (pump->from)
        fd_watch_set(pump->from, 0);
    if (pump->to)
        fd_watch_set(pump->to, 0);
}

static void pump_forget_closed_ends(struct pump *pump) {
    if (pump->stream->from < 0)
        fd_watch_free(TAKE(pump->from));
    if (pump->stream->to < 0)
        fd_watch_free(TAKE(pump->to));
}

static void pump_once(void *context) {
    struct pump *pump = context;
    pump_pause(pump);
    stream_pump(pump->stream);
    pump_forget_closed_ends(pump);
}

static void pump_resume(struct pump *pump) {
    bool writes = stream_has_output(pump->stream);
    if (pump->from)
        fd_watch_set(pump->from, writes ? 0 : POLLIN);
    if (pump->to)
        fd_watch_set(pump->to, writes ? POLLOUT : 0);
}

static void pump_start(struct pump *pump, uv_loop_t *loop, struct stream *stream, int from,
                       int to) {
    stream->from = from;
    stream->to = to;
    *pump = (struct pump){stream, fd_watch_new(loop, from, pump_once, pump),
                          fd_watch_new(loop, to, pump_once, pump)};
}

static void pump_stop(struct pump *pump) {
    fd_watch_free(TAKE(pump->from));
    fd_watch_free(TAKE(pump->to));
}

/* Not to the end of the pipe: a process that the agent left running may hold it open. */
static void pump_drain(struct pump *pump) {
    struct stream *stream = pump->stream;
    pump_pause(pump);
    while (stream->to >= 0) {
        if (stream_pump(stream))
            continue;
        if (stream_has_output(stream))
            break;
        stream_end_input(stream);
    }
    pump_forget_closed_ends(pump);
}

static void on_before_wait(uv_prepare_t *handle) {
    struct running *running = handle->data;
    struct proxy *proxy = running->proxy;
    if (running->agent && !running->signal_watch)
        pump_drain(&running->to_host);
    proxy->adapter->before_wait(proxy->context);
    if (running->signal_watch)
        pump_resume(&running->to_agent);
    pump_resume(&running->to_host);

    if (running->signal_watch || proxy->to_host.to >= 0)
        return;
    if (proxy->adapter->finish)
        proxy->adapter->finish(proxy->context);
    pump_stop(&running->to_host);
    uv_close((uv_handle_t *)handle, NULL);
}

static void run_loop(struct running *running) {
    struct proxy *proxy = running->proxy;
    uv_prepare_init(&proxy->loop, &running->before_wait);
    running->before_wait.data = running;
    uv_prepare_start(&running->before_wait, on_before_wait);
    uv_run(&proxy->loop, UV_RUN_DEFAULT);
    loop_close(&proxy->loop);
    stream_deinit(&proxy->to_agent);
    stream_deinit(&proxy->to_host);
}

bool proxy_check_absent(struct planlatch_error *error) {
    return !getenv(PROXY_SEES_ALL_VARIABLE) ||
           planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "planlatch's proxy asks for this agent");
}

bool proxy_host_has_closed(const struct proxy *proxy) {
    return proxy->to_agent.from < 0 && !proxy->to_agent.failed && !proxy->outlived_agent;
}

int proxy_tap(struct proxy *proxy) {
    struct planlatch_error error;
    if (!loop_open(&proxy->loop, &error)) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    struct running running = {.proxy = proxy};
    pump_start(&running.to_host, &proxy->loop, &proxy->to_host, STDIN_FILENO, STDOUT_FILENO);
    run_loop(&running);
    return proxy->to_host.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static _Noreturn void become(char **command) {
    execvp(command[0], command);
    int cause = errno;
    complain("cannot run %s: %s", command[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/* Not uv_spawn, which cannot make the agent die with this process. */
static bool start_agent(struct running *running, char **command) {
    struct proxy *proxy = running->proxy;
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) < 0 || pipe2(output, O_CLOEXEC) < 0)
        return false;
    running->agent = fork();
    if (running->agent < 0)
        return false;
    if (running->agent == 0) {
        linux_die_with_parent(); /* SIGKILL cannot be passed on */
        sigprocmask(SIG_SETMASK, &running->original_mask, NULL);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        AUTO_FREE char *pid = alloc_format("%d", getpid());
        setenv(AGENT_VARIABLE, pid, 1);
        if (proxy->adapter->prepare_agent)
            proxy->adapter->prepare_agent(proxy->context);
        become(command);
    }
    origin_set_agent(running->agent, AGENT_VARIABLE);
    close(input[0]);
    close(output[1]);
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    pump_start(&running->to_agent, &proxy->loop, &proxy->to_agent, STDIN_FILENO, input[1]);
    pump_start(&running->to_host, &proxy->loop, &proxy->to_host, output[0], STDOUT_FILENO);
    stream_write_without_blocking(&proxy->to_host);
    return true;
}

/* From here on a signal ends this process, even while a host is slow to read the rest. */
static void on_agent_ended(struct running *running) {
    fd_watch_free(TAKE(running->signal_watch));
    sigaddset(&running->original_mask, SIGPIPE);
    sigprocmask(SIG_SETMASK, &running->original_mask, NULL);
    pump_stop(&running->to_agent);
    running->proxy->outlived_agent = running->proxy->to_agent.from >= 0;
    if (running->proxy->outlived_agent)
        stream_end_input(&running->proxy->to_agent);
}

static void on_signal(void *context) {
    struct running *running = context;
    bool is_from_terminal = false; /* then the agent has it already */
    int signal = linux_signals_take(running->signals, &is_from_terminal);
    if (signal == SIGCHLD) {
        if (waitpid(running->agent, &running->status, WNOHANG) == running->agent)
            on_agent_ended(running);
        return;
    }
    running->proxy->is_told_to_end |=
        signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT;
    if (signal && !is_from_terminal && signal != SIGPIPE)
        kill(running->agent, signal);
}

static int catch_signals(sigset_t *original_mask) {
    static const int caught[] = {SIGCHLD, SIGPIPE, SIGTERM, SIGINT,  SIGHUP,
                                 SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};
    sigset_t mask;
    sigemptyset(&mask);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaddset(&mask, caught[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &mask, original_mask);
    return linux_signals_open(&mask);
}

static int exit_like(int status) {
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int proxy_run(struct proxy *proxy, char **command) {
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        become(command);
    /* The loop's own descriptors would take the place of one that is closed. */
    if (fcntl(STDIN_FILENO, F_GETFD) < 0 || fcntl(STDOUT_FILENO, F_GETFD) < 0)
        become(command);
    struct running running = {.proxy = proxy};
    running.signals = catch_signals(&running.original_mask);
    if (running.signals < 0 || uv_loop_init(&proxy->loop) < 0 || !start_agent(&running, command)) {
        if (proxy->is_required) {
            complain("cannot stand in the pipe of %s: %s", command[0], strerror(errno));
            return EXIT_CANNOT_RUN;
        }
        sigprocmask(SIG_SETMASK, &running.original_mask, NULL);
        become(command); /* better without planlatch than not at all */
    }
    running.signal_watch = fd_watch_new(&proxy->loop, running.signals, on_signal, &running);
    fd_watch_set(running.signal_watch, POLLIN);
    run_loop(&running);
    close(running.signals);
    return exit_like(running.status);
}
