/* What only a person may do, and nothing that runs below an agent. */
#pragma once

#include <planlatch/error.h>

/* Fails if this process runs below an agent. `act` completes "an agent cannot". `socket` is the
 * daemon's, or NULL for the default. */
bool person_check(const char *socket, const char *act, struct planlatch_error *error);
