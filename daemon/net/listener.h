/* A listening socket at a path. */
#pragma once

#include <planlatch/error.h>

struct listener {
    char *path;
    int fd, lock_fd;
    bool bound; /* by us, so that the file is ours to remove */
};

#define LISTENER_NONE ((struct listener){.fd = -1, .lock_fd = -1})

/* Makes the socket, 0600, in place of a stale one. Refuses a path that is in use, or that holds
 * anything but a socket. */
bool listener_bind(struct listener *listener, struct planlatch_error *error);
void listener_deinit(struct listener *listener);
