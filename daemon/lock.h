#pragma once

#include <planlatch/error.h>

/* Locks a file for as long as the returned descriptor is open, or gives -1. `what` names the thing
 * that the file guards. The file is never removed: two daemons could then lock different ones. */
int lock_take(const char *path, const char *what, struct planlatch_error *error);
