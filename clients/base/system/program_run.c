#include "program.h"

#include "clients/base/text/buffer.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "proto/support/linux_process.h"
#include "proto/text.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/framing.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define ASK_TIMEOUT_MS 30000
#define WORDS_END_BYTES ((size_t)200) /* two of these leave room for more in an error */

/* `streams` become its standard ones; NULL leaves it ours. Gives 0 on failure. */
static pid_t start(const char *const *argv, const int streams[3], short flags) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int fd = STDIN_FILENO; streams && fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_adddup2(&files, streams[fd], fd);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGDEF));
    signal(SIGCHLD, SIG_DFL); /* if our parent left it ignored, the exit status would be lost */
    pid_t child;
    int failure = posix_spawnp(&child, argv[0], &files, &attributes, (char **)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    errno = failure;
    return failure ? 0 : child;
}

static bool has_succeeded(pid_t child) {
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

bool program_run(const char *const *argv, bool quiet) {
    AUTO_CLOSE int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    pid_t child = start(argv, quiet ? (int[]){nowhere, nowhere, nowhere} : NULL, 0);
    return child && has_succeeded(child);
}

static char *read_line_with(int fd, const char *wanted) {
    CLEANUP(planlatch_framer_deinit) struct planlatch_framer lines = {.limit = PLANLATCH_LINE_MAX};
    int64_t deadline = deadline_in(ASK_TIMEOUT_MS);
    char bytes[4096], *line;
    ssize_t count;
    while (deadline_left(deadline) &&
           poll(&(struct pollfd){fd, POLLIN, 0}, 1, deadline_left(deadline)) > 0 &&
           (count = read(fd, bytes, sizeof bytes)) > 0) {
        planlatch_framer_feed(&lines, bytes, (size_t)count);
        for (size_t length; planlatch_framer_next(&lines, &line, &length) == PLANLATCH_FRAME_LINE;)
            if (memmem(line, length, wanted, strlen(wanted)))
                return alloc_string((struct planlatch_text){line, length});
    }
    return NULL;
}

char *program_ask(const char *const *argv, const char *input, const char *wanted) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return NULL;
    AUTO_CLOSE int ours = ends[0];
    /* In a process group of its own, since a launcher's child must end with it. */
    AUTO_CLOSE int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    pid_t child = start(argv, (int[]){ends[1], ends[1], nowhere}, POSIX_SPAWN_SETPGROUP);
    close(ends[1]);
    if (!child)
        return NULL;
    send(ours, input, strlen(input), MSG_NOSIGNAL | MSG_DONTWAIT);
    char *line = read_line_with(ours, wanted);
    kill(-child, SIGKILL);
    has_succeeded(child);
    return line;
}

void program_fail_with_words(struct planlatch_error *error, const char *words) {
    static const char spaces[] = " \t\r\n";
    AUTO_BUFFER struct buffer line = {0};
    for (size_t length; *(words += strspn(words, spaces)); words += length) {
        length = strcspn(words, spaces);
        buffer_add_string(&line, line.length ? " " : "");
        buffer_add(&line, (struct planlatch_text){words, length});
    }
    struct planlatch_text all = buffer_text(&line);
    bool is_long = all.length > 2 * WORDS_END_BYTES;
    size_t start = is_long ? text_cut(all, WORDS_END_BYTES).length : all.length;
    size_t end = is_long ? text_cut(all, all.length - WORDS_END_BYTES).length : all.length;
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%.*s%s%s", (int)start, all.data,
                   is_long ? " … " : "", all.data + end);
}

/* Reads two streams until the program ends, since what it leaves running may hold them open. False
 * if that is not in time. */
static bool collect(pid_t child, const int fds[2], struct buffer texts[2], int64_t deadline) {
    AUTO_CLOSE int end = process_end_open(child);
    struct pollfd watched[] = {{fds[0], POLLIN, 0}, {fds[1], POLLIN, 0}, {end, POLLIN, 0}};
    while (watched[0].fd >= 0 || watched[1].fd >= 0) {
        int ready = poll(watched, COUNT_OF(watched), deadline_left(deadline));
        if (ready == 0 || (ready == 1 && watched[2].revents))
            return ready;
        for (int i = 0; ready > 0 && i < 2; i++) {
            char bytes[4096];
            ssize_t count = watched[i].revents ? read(fds[i], bytes, sizeof bytes) : 0;
            if (count > 0)
                buffer_add(&texts[i], (struct planlatch_text){bytes, (size_t)count});
            else if (watched[i].revents)
                watched[i].fd = -1;
        }
    }
    return true;
}

/* Gives the child, and the pipes from its stdout and its stderr. */
static pid_t start_piped(const char *const *argv, int *output, int *complaints) {
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    bool ok = pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0;
    AUTO_CLOSE int nowhere = open("/dev/null", O_RDONLY | O_CLOEXEC);
    AUTO_CLOSE int its_output = out[1];
    AUTO_CLOSE int its_complaints = err[1];
    *output = out[0];
    *complaints = err[0];
    return ok ? start(argv, (int[]){nowhere, its_output, its_complaints}, POSIX_SPAWN_SETSID) : 0;
}

char *program_output(const char *const *argv, int timeout_ms, struct planlatch_error *error) {
    AUTO_CLOSE int output = -1;
    AUTO_CLOSE int complaints = -1;
    pid_t child = start_piped(argv, &output, &complaints);
    if (!child) {
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot run %s: %s", argv[0],
                       strerror(errno));
        return NULL;
    }
    struct buffer texts[2] = {0};
    bool is_in_time = collect(child, (int[]){output, complaints}, texts, deadline_in(timeout_ms));
    if (!is_in_time)
        kill(-child, SIGKILL);
    if (texts[0].length && texts[0].data[texts[0].length - 1] == '\n')
        buffer_cut(&texts[0], texts[0].length - 1);
    AUTO_FREE char *text = buffer_take(&texts[0]);
    AUTO_FREE char *words = buffer_take(&texts[1]);
    if (has_succeeded(child))
        return TAKE(text);
    program_fail_with_words(error, !is_in_time ? "it does not answer"
                                   : *words    ? words
                                               : "it failed, and gave no reason");
    return NULL;
}
