/* libmicrohttpd, with a thread for each connection, so that no request waits for another. */
#pragma once

#include "routes.h"

/* Serves on a listening socket, which stays the caller's. NULL if it cannot start. */
struct MHD_Daemon *server_start(const struct site *site, int listening_fd);

/* Ends every request and stream, without waiting for the daemon. Takes NULL. */
void server_stop(struct MHD_Daemon *server, const struct site *site);
