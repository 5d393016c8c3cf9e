#include "linux.h"

#include "alloc.h"
#include "linux_process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>

int64_t linux_uptime_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct boot_id linux_boot_id(void) {
    struct boot_id id = {""};
    AUTO_CLOSE int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    return fd >= 0 && read(fd, id.text, sizeof id.text - 1) > 0 ? id : (struct boot_id){""};
}

struct socket_peer linux_socket_peer(int fd) {
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return (struct socket_peer){peer.pid, peer.uid};
}

pid_t linux_own_peer(int fd) {
    struct socket_peer peer = linux_socket_peer(fd);
    return peer.uid == geteuid() ? peer.pid : 0;
}

int linux_accept(int listener, bool blocks) {
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC | (blocks ? 0 : SOCK_NONBLOCK));
}

/* Gives the address's length. */
static socklen_t abstract_address(const char *name, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "%s", name);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1));
}

/* Containers may share abstract addresses and not their processes. */
static socklen_t private_address(const char *name, struct sockaddr_un *address) {
    AUTO_FREE char *whole =
        alloc_format("planlatch/%u/%" PRIu64 "/%s", geteuid(), process_namespace(), name);
    return abstract_address(whole, address);
}

static int keep_if(bool is_wanted, int fd) {
    if (!is_wanted)
        cleanup_descriptor(&fd);
    return is_wanted ? fd : -1;
}

static int limit_sending(int fd, int seconds) {
    if (fd >= 0)
        setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){seconds, 0},
                   sizeof(struct timeval));
    return fd;
}

int linux_private_listen(const char *name) {
    struct sockaddr_un address;
    socklen_t size = private_address(name, &address);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return keep_if(bind(fd, &address, size) == 0 && listen(fd, SOMAXCONN) == 0, fd);
}

void linux_private_take_over(int listener) {
    listen(listener, SOMAXCONN);
}

int linux_private_connect(const char *name, int seconds) {
    struct sockaddr_un address;
    socklen_t size = private_address(name, &address);
    int fd = limit_sending(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), seconds);
    return keep_if(connect(fd, &address, size) == 0 && linux_own_peer(fd), fd);
}

int linux_private_accept(int listener, int seconds) {
    int fd = limit_sending(linux_accept(listener, true), seconds);
    return keep_if(fd >= 0 && linux_own_peer(fd), fd);
}

bool linux_send_datagram(const char *socket_name, const char *text) {
    struct sockaddr_un address;
    socklen_t size = sizeof address;
    if (socket_name[0] == '@')
        size = abstract_address(socket_name + 1, &address);
    else if (socket_name[0] != '/' || !planlatch_socket_address(&address, socket_name, NULL))
        return false;
    AUTO_CLOSE int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return sendto(fd, text, strlen(text), MSG_NOSIGNAL, (struct sockaddr *)&address, size) >= 0;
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

static void close_from_to(int first, int last) {
    if (first > last || syscall(SYS_close_range, first, last, 0) == 0)
        return;
    for (long fd = first, end = sysconf(_SC_OPEN_MAX); fd <= last && fd < end && fd < 65536; fd++)
        close((int)fd); /* before Linux 5.9 */
}

void linux_close_all_but(int first, int second) {
    int low = first < second ? first : second, high = first < second ? second : first;
    close_from_to(0, low - 1);
    close_from_to(low + 1, high - 1);
    close_from_to(high + 1, INT32_MAX);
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

const char *linux_program_name(void) {
    return program_invocation_name;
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
