#include "program.h"

#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <fcntl.h>
#include <planlatch/framing.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define TIMEOUT_MS 30000

/* In a process group of its own, since a launcher's child must end with it. 0 on failure. */
static pid_t start(const char *const *argv, int stdio) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, stdio, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, stdio, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child;
    int failure = posix_spawnp(&child, argv[0], &files, &attributes, (char **)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure ? 0 : child;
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
    pid_t child = start(argv, ends[1]);
    close(ends[1]);
    if (!child)
        return NULL;
    send(ours, input, strlen(input), MSG_NOSIGNAL | MSG_DONTWAIT);
    char *line = read_line_with(ours, wanted);
    kill(-child, SIGKILL);
    waitpid(child, NULL, 0);
    return line;
}
