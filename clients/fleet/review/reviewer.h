/* What the parts of the reviewing side share. None of it is stored: the daemon and the server have
 * it. */
#pragma once

#include "clients/fleet/role.h"

/* Start from the first three members. */
struct reviewer {
    struct fleet_io io;
    const char *name; /* what history calls the reviewer */
    struct signer signer;

    struct machine *machines;
    json_t *asks;         /* by the id of each item.ask that waits, its `imported` */
    size_t session_count; /* that the daemon has been told of */
    bool has_adopted;     /* what an earlier run left in the daemon; nothing is done before that */
};
