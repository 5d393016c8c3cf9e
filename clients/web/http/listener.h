/* A listening socket on 127.0.0.1. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/error.h>

struct listener {
    int fd, port;
    /* Holds the same port of ::1, where a browser looks for "localhost" first. Another user who
     * listened there would be sent the token. */
    int placeholder_fd;
    bool is_temporary; /* its port is just one that was free, and is not to be remembered */
};

#define AUTO_LISTENER CLEANUP(listener_deinit)

/* Port 0 takes any free one. Call listener_deinit even if it fails. */
bool listener_open(struct listener *listener, int port, struct planlatch_error *error);

/* Takes over a socket from systemd. */
bool listener_adopt(struct listener *listener, int fd, struct planlatch_error *error);
void listener_deinit(struct listener *listener);
