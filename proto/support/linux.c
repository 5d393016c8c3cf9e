#include "linux.h"

#include "alloc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

int64_t linux_uptime_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct socket_peer linux_socket_peer(int fd) {
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return (struct socket_peer){peer.pid, peer.uid};
}

socklen_t linux_abstract_address(const char *name, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "%s", name);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1));
}

int linux_hangups_open(void) {
    return epoll_create1(EPOLL_CLOEXEC);
}

bool linux_hangups_add(int hangups, int fd, void *owner) {
    struct epoll_event no_events = {.data.ptr = owner};
    return epoll_ctl(hangups, EPOLL_CTL_ADD, fd, &no_events) == 0 || errno == EEXIST;
}

void linux_hangups_take(int hangups, void (*hung_up)(void *owner)) {
    struct epoll_event events[64];
    int count = epoll_wait(hangups, events, COUNT_OF(events), 0);
    for (int i = 0; i < count; i++)
        hung_up(events[i].data.ptr);
}

int linux_signals_open(const sigset_t *signals) {
    return signalfd(-1, signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

int linux_signals_take(int fd, bool *is_from_terminal) {
    struct signalfd_siginfo signal;
    if (read(fd, &signal, sizeof signal) != sizeof signal)
        return 0;
    *is_from_terminal = signal.ssi_code == SI_KERNEL;
    return (int)signal.ssi_signo;
}

void linux_die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

bool linux_allocate(int fd, off_t start, off_t length, bool extends) {
    return fallocate(fd, extends ? 0 : FALLOC_FL_KEEP_SIZE, start, length) == 0;
}

ssize_t linux_peek_pipe(int fd, char *bytes, size_t size) {
    int copy[2];
    if (pipe(copy) < 0)
        return -1;
    ssize_t count = tee(fd, copy[1], size, SPLICE_F_NONBLOCK) > 0 ? read(copy[0], bytes, size) : -1;
    close(copy[0]);
    close(copy[1]);
    return count;
}

int linux_open_handle(const char *path) {
    return open(path, O_PATH | O_CLOEXEC);
}

char *linux_process_file(pid_t process, const char *name) {
    return alloc_format("/proc/%d/%s", process, name);
}

void linux_each_process(void (*visit)(pid_t process, void *context), void *context) {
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

bool linux_process_status(pid_t process, struct process_status *status) {
    AUTO_FREE char *path = linux_process_file(process, "stat");
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    char line[1024] = "";
    if (fd < 0 || read(fd, line, sizeof line - 1) <= 0)
        return false;
    /* "pid (name) state numbers...", and the name may hold anything. */
    char *name = strchr(line, '('), *at = strrchr(line, ')');
    if (!name || !at || strlen(at) < strlen(") S"))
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

int linux_process_end_open(pid_t process) {
    return (int)syscall(SYS_pidfd_open, process, 0);
}

char *linux_process_variable(pid_t process, const char *name) {
    AUTO_FREE char *path = linux_process_file(process, "environ");
    FILE *entries = fopen(path, "re");
    if (!entries)
        return NULL;
    AUTO_FREE char *entry = NULL;
    char *value = NULL;
    for (size_t size = 0; !value && getdelim(&entry, &size, '\0', entries) > 0;)
        if (strncmp(entry, name, strlen(name)) == 0 && entry[strlen(name)] == '=')
            value = alloc_format("%s", entry + strlen(name) + 1);
    fclose(entries);
    return value;
}

uint64_t linux_pid_namespace(void) {
    struct stat status = {0};
    stat("/proc/self/ns/pid", &status);
    return status.st_ino;
}

/* musl has one heap, and gives memory back by itself. */

void linux_share_heaps(void) {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 2);
#endif
}

void linux_give_back_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
