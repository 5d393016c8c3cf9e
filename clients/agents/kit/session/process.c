#include "process.h"

#include "clients/base/system/file.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <errno.h>
#include <limits.h>
#include <planlatch/framing.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

static bool read_about(pid_t process, const char *name, struct file_contents *contents) {
    AUTO_FREE char *path = linux_process_file(process, name);
    return file_read(path, PLANLATCH_LINE_MAX, contents, NULL);
}

enum agent_process process_state(pid_t process) {
    if (kill(process, 0) < 0 && errno == ESRCH)
        return AGENT_GONE;
    struct process_status status = {0};
    linux_process_status(process, &status);
    return status.has_ended ? AGENT_GONE : status.is_suspended ? AGENT_SUSPENDED : AGENT_RUNNING;
}

/* In a list of strings, what follows the first `length` bytes of `start`. */
static char *rest_of_entry(pid_t process, const char *list, const char *start, size_t length) {
    AUTO_CONTENTS struct file_contents entries = {0};
    if (!read_about(process, list, &entries))
        return NULL;
    for (const char *at = entries.data; at < entries.data + entries.length; at += strlen(at) + 1)
        if (strncmp(at, start, length) == 0)
            return alloc_format("%s", at + strlen(start));
    return NULL;
}

bool process_has_argument(pid_t process, const char *argument) {
    AUTO_FREE char *rest = rest_of_entry(process, "cmdline", argument, strlen(argument) + 1);
    return rest != NULL;
}

bool process_has_option(pid_t process, const char *option) {
    AUTO_FREE char *start = alloc_format("%s=", option);
    AUTO_FREE char *value = rest_of_entry(process, "cmdline", start, strlen(start));
    return value || process_has_argument(process, option);
}

char *process_variable(pid_t process, const char *name) {
    return linux_process_variable(process, name);
}

char *process_link(pid_t process, const char *name) {
    AUTO_FREE char *path = linux_process_file(process, name);
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : alloc_string((struct planlatch_text){target, (size_t)length});
}

char *process_own_descriptor(int fd) {
    AUTO_FREE char *name = alloc_format("fd/%d", fd);
    return linux_process_file(getpid(), name);
}

static bool stat_terminal(pid_t process, int fd, struct stat *status) {
    AUTO_FREE char *name = alloc_format("fd/%d", fd);
    AUTO_FREE char *path = linux_process_file(process, name);
    AUTO_FREE char *device = process_link(process, name);
    return device && strcmp(device, "/dev/null") != 0 && stat(path, status) == 0 &&
           S_ISCHR(status->st_mode);
}

bool process_has_terminal(pid_t process, int fd) {
    return stat_terminal(process, fd, &(struct stat){0});
}

time_t process_last_input(pid_t process) {
    struct stat status;
    return stat_terminal(process, STDIN_FILENO, &status) ? status.st_atime : 0;
}

pid_t process_at_socket(int fd) {
    struct socket_peer peer = linux_socket_peer(fd);
    return peer.uid == geteuid() ? peer.pid : 0;
}
