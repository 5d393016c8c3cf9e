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
