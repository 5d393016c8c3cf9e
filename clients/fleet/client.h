/* The process of `fleet share` or `fleet review`: a role between the daemon and the server. */
#pragma once

#include "role.h"
#include "server/options.h"

struct fleet_setup {
    const char *socket;
    const struct fleet_server *server;
    const struct fleet_role *role;
    struct signer signer;
    json_t *trusted; /* the keys that a machine seals to; NULL for a reviewer */
};

/* Fills in `io`, which starts the role's own struct. Runs until it is stopped, and gives the exit
 * status. */
int fleet_client_run(const struct fleet_setup *setup, struct fleet_io *io);
