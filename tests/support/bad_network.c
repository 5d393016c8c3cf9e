/* For LD_PRELOAD: each name lookup is told on stderr, and that of "stalled.invalid" never ends. TCP
 * sockets get the small send buffer of a slow link, which loopback would not give them. */
#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* ASan otherwise refuses to start behind a preloaded library. */
const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found) {
    dprintf(STDERR_FILENO, "looking up %s\n", name);
    if (strcmp(name, "stalled.invalid") == 0)
        for (;;)
            pause();
    __typeof__(getaddrinfo) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "getaddrinfo");
    return real(name, service, hints, found);
}

int socket(int domain, int type, int protocol) {
    int fd = (int)syscall(SYS_socket, domain, type, protocol);
    if (fd >= 0 && domain == AF_INET)
        setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){32768}, sizeof(int));
    return fd;
}
