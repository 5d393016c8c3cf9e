/* The key under which a reviewer first saw each name. */
#pragma once

#include "clients/fleet/role.h"

/* Whether the machine has its name's key. A name that has none gets this one. If the key cannot be
 * read or kept, the error's code is set. */
bool known_keys_check(struct fleet_io *io, const struct address *machine,
                      struct planlatch_error *error);

/* Gives the name to this key. */
bool known_keys_accept(const struct address *machine, struct planlatch_error *error);
