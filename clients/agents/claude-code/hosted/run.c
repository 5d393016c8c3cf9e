/* The process side of `planlatch run`: pipes, signals and the exit status. */
#include "hosted.h"

#include "clients/base/complain.h"
#include "clients/base/program.h"
#include "proto/support/alloc.h"
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static _Noreturn void become(char **command) {
    execvp(command[0], command);
    int cause = errno;
    complain("cannot run %s: %s", command[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/* Notes, exit_only and deferring need hooks, which the host's settings need not have. A plugin that
 * is named in the environment adds them, and leaves the command line as it is. */
static void prepare_environment(const char *socket) {
    static const char variable[] = "CLAUDE_CODE_PLUGIN_DIRS";
    setenv(CLAUDE_HOSTED_VARIABLE, "1", 1);
    if (socket)
        setenv("PLANLATCH_SOCKET", socket, 1);
    AUTO_FREE char *plugin = program_data_path("claude-code");
    const char *others = getenv(variable);
    AUTO_FREE char *folders =
        alloc_format("%s%s%s", others ? others : "", others ? ":" : "", plugin);
    if (access(plugin, R_OK) == 0)
        setenv(variable, folders, 1);
}

static pid_t start_claude(struct relay *relay, char **command, const sigset_t *original_mask) {
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) < 0 || pipe2(output, O_CLOEXEC) < 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be passed on */
        sigprocmask(SIG_SETMASK, original_mask, NULL);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        prepare_environment(relay->socket);
        become(command);
    }
    close(input[0]);
    close(output[1]);
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    relay->to_claude = stream_of(STDIN_FILENO, input[1], (struct stream_owner){0});
    relay->to_host = stream_of(output[0], STDOUT_FILENO, (struct stream_owner){0});
    return child;
}

/* True once the child has ended. */
static bool handle_signal(int signals, pid_t child, int *status) {
    struct signalfd_siginfo signal;
    if (read(signals, &signal, sizeof signal) != sizeof signal)
        return false;
    if (signal.ssi_signo == SIGCHLD)
        return waitpid(child, status, WNOHANG) == child;
    /* What a terminal sends has reached the child already. */
    if (signal.ssi_code != SI_KERNEL && signal.ssi_signo != SIGPIPE)
        kill(child, (int)signal.ssi_signo);
    return false;
}

static int relay_until_exit(struct relay *relay, int signals, pid_t child) {
    int status = 0;
    for (bool ended = false; !ended;) {
        enum {
            SIGNALS,
            TO_CLAUDE,
            TO_HOST,
            COUNT
        };
        struct pollfd ready[COUNT] = {[SIGNALS] = {signals, POLLIN, 0},
                                      [TO_CLAUDE] = stream_pollfd(&relay->to_claude),
                                      [TO_HOST] = stream_pollfd(&relay->to_host)};
        relay_wait(relay, ready, COUNT);
        if (ready[TO_CLAUDE].revents)
            stream_pump(&relay->to_claude);
        if (ready[TO_HOST].revents)
            stream_pump(&relay->to_host);
        ended = ready[SIGNALS].revents && handle_signal(signals, child, &status);
    }
    return status;
}

/* Not to the end of the pipe: a process that Claude left running may hold it open. */
static void drain(struct stream *stream) {
    while (stream->to >= 0) {
        if (stream_pump(stream))
            continue;
        struct pollfd ready = stream_pollfd(stream);
        if (ready.events == POLLOUT)
            poll(&ready, 1, -1);
        else
            stream_end_input(stream);
    }
}

static int exit_like(int status) {
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int claude_run(const char *socket, const char *plan_model, char **command) {
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        become(command); /* there is no pipe to sit in; the hook serves an interactive Claude */

    static const int caught[] = {SIGCHLD, SIGPIPE, SIGTERM, SIGINT,  SIGHUP,
                                 SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};
    sigset_t mask, original_mask;
    sigemptyset(&mask);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaddset(&mask, caught[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &mask, &original_mask);
    AUTO_CLOSE int signals = signalfd(-1, &mask, SFD_CLOEXEC);

    struct relay relay = {.socket = socket};
    pid_t child = signals < 0 ? -1 : start_claude(&relay, command, &original_mask);
    if (child < 0) {
        sigprocmask(SIG_SETMASK, &original_mask, NULL);
        become(command); /* better without planlatch than not at all */
    }
    relay.models = models_of(plan_model, command);
    relay_init(&relay);
    stream_write_without_blocking(&relay.to_host);
    int status = relay_until_exit(&relay, signals, child);

    sigaddset(&original_mask, SIGPIPE);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    stream_end_input(&relay.to_claude);
    drain(&relay.to_host);
    relay_deinit(&relay);
    return exit_like(status);
}
