#include "bench.h"

#include "clients/base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "bench: %s failed (%s)\n", what, strerror(errno));
    exit(EXIT_FAILURE);
}

static pid_t spawn(const char *const *argv, posix_spawn_file_actions_t *actions) {
    pid_t pid;
    errno = posix_spawnp(&pid, argv[0], actions, NULL, (char *const *)argv, environ);
    require(errno == 0, argv[0]);
    posix_spawn_file_actions_destroy(actions);
    return pid;
}

pid_t process_start(const char *const *argv, const char *input) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    return spawn(argv, &actions);
}

pid_t process_start_reading(const char *const *argv, char **line) {
    int ends[2];
    require(pipe2(ends, O_CLOEXEC) == 0, "a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t pid = spawn(argv, &actions);
    close(ends[1]);
    FILE *output = alloc_check(fdopen(ends[0], "r"));
    require(fscanf(output, "%m[^\n]", line) == 1, argv[0]);
    fclose(output);
    return pid;
}

void process_wait(pid_t pid) {
    int status;
    require(waitpid(pid, &status, 0) == pid && status == 0, "a program");
}

void process_stop(pid_t pid) {
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

double process_cpu_us(pid_t pid) {
    clockid_t clock;
    struct timespec used = {0};
    require(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0,
            "a CPU clock");
    return (double)used.tv_sec * 1e6 + (double)used.tv_nsec / 1e3;
}

double process_figure(pid_t pid, const char *file, const char *label) {
    AUTO_FREE char *path = alloc_format("/proc/%d/%s", pid, file);
    AUTO_CONTENTS struct file_contents contents = {0};
    const char *found =
        file_read(path, 1 << 20, &contents, NULL) ? strstr(contents.data, label) : NULL;
    require(found, label);
    return strtod(found + strlen(label), NULL);
}

double process_sleeps(pid_t pid) {
    AUTO_FREE char *pattern = alloc_format("/proc/%d/task/*/status", pid);
    glob_t threads;
    require(glob(pattern, 0, NULL, &threads) == 0, pattern);
    double total = 0;
    for (size_t i = 0; i < threads.gl_pathc; i++)
        total +=
            process_figure(pid, strstr(threads.gl_pathv[i], "task/"), "\nvoluntary_ctxt_switches:");
    globfree(&threads);
    return total;
}

void process_settle(pid_t pid) {
    for (bool settled = false; !settled;) {
        double before = process_cpu_us(pid);
        poll(NULL, 0, 1100);
        settled = process_cpu_us(pid) == before;
    }
}

void write_file(const char *path, const char *text) {
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    require(file_write_fd(fd, planlatch_text_of(text)), path);
}
