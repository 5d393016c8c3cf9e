/* Puts the daemon together, and takes it apart. */
#pragma once

#include "options.h"
#include <planlatch/error.h>

/* Serves until SIGTERM or SIGINT. False if it could not start. */
bool server_run(const struct options *options, struct planlatch_error *error);
