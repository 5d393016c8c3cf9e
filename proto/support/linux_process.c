#include "linux_process.h"

#include "alloc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <termios.h>

#define READ_BYTES 4096

/* One of the kernel's files about a process, with a NUL after it, or NULL. */
static char *read_about(pid_t process, const char *name, size_t *length) {
    AUTO_FREE char *path = alloc_format("/proc/%d/%s", process, name);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    AUTO_FREE char *text = NULL;
    ssize_t count = 0;
    *length = 0;
    do {
        *length += (size_t)count;
        text = alloc_check(realloc(text, *length + READ_BYTES));
    } while ((count = read(fd, text + *length, READ_BYTES)) > 0);
    text[*length] = '\0';
    return count == 0 ? TAKE(text) : NULL;
}

/* A file of strings that each end with a NUL, as an array with those strings behind it. */
static char **read_list(pid_t process, const char *name) {
    size_t length, count = 0;
    AUTO_FREE char *text = read_about(process, name, &length);
    if (!text)
        return NULL;
    for (size_t at = 0; at < length; at += strlen(text + at) + 1)
        count++;
    char **list = alloc_zeroed(1, (count + 1) * sizeof *list + length + 1);
    char *entry = memcpy(list + count + 1, text, length);
    for (size_t i = 0; i < count; i++, entry += strlen(entry) + 1)
        list[i] = entry;
    return list;
}

static char *read_link_new(char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    free(path);
    return length < 0 ? NULL : alloc_string((struct planlatch_text){target, (size_t)length});
}

bool process_read_status(pid_t process, struct process_status *status) {
    AUTO_FREE char *line = read_about(process, "stat", &(size_t){0});
    /* "pid (name) state numbers...", and the name may hold anything. */
    char *name = line ? strchr(line, '(') : NULL, *at = name ? strrchr(name, ')') : NULL;
    if (!at || strlen(at) < strlen(") S"))
        return false;
    *status = (struct process_status){
        .pid = process, .has_ended = at[2] == 'Z', .is_suspended = at[2] == 'T'};
    snprintf(status->name, sizeof status->name, "%.*s", (int)(at - name - 1), name + 1);
    at += strlen(") S");
    /* As proc(5) numbers them. */
    enum {
        PARENT = 4,
        SESSION = 6,
        TERMINAL = 7,
        START_TIME = 22,
        IGNORED_SIGNALS = 33
    };
    long long numbers[IGNORED_SIGNALS + 1];
    for (int i = PARENT; i <= IGNORED_SIGNALS; i++)
        numbers[i] = strtoll(at, &at, 10);
    status->parent = (pid_t)numbers[PARENT];
    status->session = (pid_t)numbers[SESSION];
    status->terminal = (int)numbers[TERMINAL];
    status->start_time = numbers[START_TIME];
    status->ignores_suspend = numbers[IGNORED_SIGNALS] >> (SIGTSTP - 1) & 1;
    return true;
}

bool process_has_ended(pid_t process) {
    struct process_status status;
    /* A sandbox may hide /proc, so a status that cannot be read proves nothing. */
    return (kill(process, 0) < 0 && errno == ESRCH) ||
           (process_read_status(process, &status) && status.has_ended);
}

bool process_is_suspended(pid_t process) {
    struct process_status status;
    return process_read_status(process, &status) && status.is_suspended;
}

int process_end_open(pid_t process) {
    return (int)syscall(SYS_pidfd_open, process, 0);
}

void process_each(void (*visit)(pid_t process, void *context), void *context) {
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process)
            visit(process, context);
    }
    closedir(processes);
}

uint64_t process_namespace(void) {
    struct stat status = {0};
    stat("/proc/self/ns/pid", &status);
    return status.st_ino;
}

char **process_arguments(pid_t process) {
    return read_list(process, "cmdline");
}

/* The value of the first "name=value" in one of the process's lists, or NULL. */
static char *find_value(pid_t process, const char *list, const char *name) {
    AUTO_FREE char **entries = read_list(process, list);
    for (char **entry = entries; entry && *entry; entry++)
        if (strncmp(*entry, name, strlen(name)) == 0 && (*entry)[strlen(name)] == '=')
            return alloc_format("%s", *entry + strlen(name) + 1);
    return NULL;
}

char *process_variable(pid_t process, const char *name) {
    return find_value(process, "environ", name);
}

bool processes_share_variable(pid_t one, pid_t other, const char *name) {
    AUTO_FREE char *first = process_variable(one, name);
    AUTO_FREE char *second = process_variable(other, name);
    return first && second ? strcmp(first, second) == 0 : first == second;
}

char *process_program(pid_t process) {
    return read_link_new(alloc_format("/proc/%d/exe", process));
}

char *process_folder(pid_t process) {
    return read_link_new(alloc_format("/proc/%d/cwd", process));
}

bool process_has_argument(pid_t process, const char *argument) {
    AUTO_FREE char **arguments = process_arguments(process);
    for (char **given = arguments; given && *given; given++)
        if (strcmp(*given, argument) == 0)
            return true;
    return false;
}

bool process_has_option(pid_t process, const char *option) {
    AUTO_FREE char *value = find_value(process, "cmdline", option);
    return value || process_has_argument(process, option);
}

static bool stat_terminal(pid_t process, int fd, struct stat *status) {
    AUTO_FREE char *path = process_descriptor_path(process, fd);
    AUTO_FREE char *device = read_link_new(process_descriptor_path(process, fd));
    return device && strcmp(device, "/dev/null") != 0 && stat(path, status) == 0 &&
           S_ISCHR(status->st_mode);
}

bool process_has_terminal(pid_t process, int fd) {
    return stat_terminal(process, fd, &(struct stat){0});
}

char *process_window(pid_t process) {
    return process_has_terminal(process, STDIN_FILENO)
               ? read_link_new(process_descriptor_path(process, STDIN_FILENO))
               : NULL;
}

time_t process_last_input(pid_t process) {
    struct stat status;
    return stat_terminal(process, STDIN_FILENO, &status) ? status.st_atime : 0;
}

time_t process_last_output(pid_t process) {
    struct stat status;
    return stat_terminal(process, STDOUT_FILENO, &status) ? status.st_mtime : 0;
}

bool process_reads_keys(pid_t process) {
    if (!process_has_terminal(process, STDIN_FILENO))
        return false;
    AUTO_FREE char *path = process_descriptor_path(process, STDIN_FILENO);
    AUTO_CLOSE int terminal = open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    struct termios modes;
    /* Another user's terminal, as after su, does not tell. */
    return terminal < 0 || (tcgetattr(terminal, &modes) == 0 && !(modes.c_lflag & ICANON));
}

char *process_descriptor_path(pid_t process, int fd) {
    return alloc_format("/proc/%d/fd/%d", process, fd);
}

char *process_deleted_file_path(pid_t process, const char *name) {
    AUTO_FREE char *folder = alloc_format("/proc/%d/fd", process);
    AUTO_FREE char *ending = alloc_format("/%s (deleted)", name);
    DIR *files = opendir(folder);
    if (!files)
        return NULL;
    char *found = NULL;
    for (const struct dirent *file; !found && (file = readdir(files));) {
        AUTO_FREE char *target = read_link_new(alloc_format("%s/%s", folder, file->d_name));
        if (target && strstr(target, ending))
            found = alloc_format("%s/%s", folder, file->d_name);
    }
    closedir(files);
    return found;
}
