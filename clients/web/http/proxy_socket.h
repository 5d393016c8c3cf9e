/* The Unix socket that the user's proxy connects to. Unlike a port, no other user can take it while
 * it is free. Its folder decides who may connect, and a device still needs its secret. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/error.h>

struct proxy_socket {
    const char *path; /* NULL unless it listens */
    int fd;
};

#define AUTO_PROXY_SOCKET CLEANUP(proxy_socket_close)

/* Replaces a socket that nothing listens on. Refuses a folder where others could do the same. */
bool proxy_socket_open(struct proxy_socket *proxy, const char *path, struct planlatch_error *error);

/* Removes it. Takes one that is all zeros, too. */
void proxy_socket_close(struct proxy_socket *proxy);
