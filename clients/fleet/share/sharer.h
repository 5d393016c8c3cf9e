/* What the parts of the sharing side have in common. */
#pragma once

#include "clients/fleet/role.h"
#include "topics.h"

/* Start from `address`, without its boot, and `trusted`. */
struct share {
    struct fleet_io io;
    struct address address;
    json_t *trusted; /* an array of public keys */

    struct topics topics;
    int64_t first_serial, serial; /* of the documents of this run */
    int64_t manifest_due_at;
    bool has_said_away;
    bool may_have_missed; /* an item, because the daemon could not be asked for its text */

    json_t *challenges, *orders; /* each by its id, when it came */
    json_t *answers;             /* by topic, the key of each answer that the server holds */
};
