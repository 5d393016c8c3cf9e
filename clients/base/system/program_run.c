#include "program.h"

#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/framing.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define TIMEOUT_MS 30000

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
    int64_t deadline = deadline_in(TIMEOUT_MS);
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
