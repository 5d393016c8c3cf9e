/* A listening socket at a path. */
#pragma once

#include <planlatch/error.h>
#include <sys/types.h>

struct listener {
    char *path;
    int fd, lock_fd;
    ino_t inode; /* of the file, if we made it */
};

#define LISTENER_NONE ((struct listener){.fd = -1, .lock_fd = -1})

/* Makes the socket, 0600, in place of a stale one. Refuses a path that is in use, or that holds
 * anything but a socket. With `locked`, a lock file beside it keeps two daemons that start together
 * from each taking the other's socket for a stale one. */
bool listener_bind(struct listener *listener, bool locked, struct planlatch_error *error);
void listener_deinit(struct listener *listener);
