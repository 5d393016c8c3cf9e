#include "listener.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>

#define FREE_PORT_TRIES 8

static bool listen_ipv4(struct listener *listener, int port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = listener->fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool ok = fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
              bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
              listen(fd, SOMAXCONN) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0;
    listener->port = ntohs(address.sin_port);
    return ok;
}

/* Succeeds on a machine without IPv6, where nobody else can have the port either. */
static bool hold_ipv6(struct listener *listener) {
    struct sockaddr_in6 address = {.sin6_family = AF_INET6,
                                   .sin6_port = htons((uint16_t)listener->port),
                                   .sin6_addr = in6addr_loopback};
    int fd = listener->placeholder_fd = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address) == 0 ||
           errno != EADDRINUSE;
}

bool listener_open(struct listener *listener, int port, struct planlatch_error *error) {
    *listener = (struct listener){.fd = -1, .placeholder_fd = -1, .is_temporary = !port};
    for (int tries = port ? 1 : FREE_PORT_TRIES; tries > 0; tries--) {
        if (listen_ipv4(listener, port) && hold_ipv6(listener))
            return true;
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot listen on port %d: %s", port,
                       strerror(errno));
        listener_deinit(listener);
    }
    return false;
}

bool listener_adopt(struct listener *listener, int fd, struct planlatch_error *error) {
    struct sockaddr_in address = {0};
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    *listener = (struct listener){.fd = fd, .port = ntohs(address.sin_port), .placeholder_fd = -1};
    if (address.sin_family != AF_INET || address.sin_addr.s_addr != htonl(INADDR_LOOPBACK))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "the socket unit must listen on a port of 127.0.0.1");
    fcntl(fd, F_SETFL, O_NONBLOCK);
    return hold_ipv6(listener) ||
           planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "another program has port %d of ::1",
                          listener->port);
}

void listener_deinit(struct listener *listener) {
    cleanup_descriptor(&listener->fd);
    cleanup_descriptor(&listener->placeholder_fd);
    listener->fd = listener->placeholder_fd = -1;
}
