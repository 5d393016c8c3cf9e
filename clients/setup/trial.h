#pragma once

#include <planlatch/error.h>

/* Sends a real item through the daemon, takes it back, and deletes it where the socket allows. */
bool trial_run(const char *socket, struct planlatch_error *error);
