/* `planlatch fleet share`: a UI that offers this daemon's items to reviewers, and applies the
 * answers that those whom it trusts have signed. */
#pragma once

#include "clients/fleet/role.h"
#include "item_topics.h"

/* Start from the first three members. */
struct share {
    struct fleet_io io;
    const char *name;
    json_t *trusted; /* an array of public keys */

    struct item_topics topics;
    int64_t manifest_due_at;
    bool has_said_away;
    bool may_have_missed; /* an item, because the daemon could not be asked for its text */
};

extern const struct fleet_role share_role;
