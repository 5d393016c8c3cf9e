#pragma once

#include <planlatch/error.h>

/* The session's process for an extension, which starts it as `planlatch hook AGENT`. It serves
 * stdin until that ends. A line that makes no sense ends it too, with {error}. */
bool extension_run(const char *socket, struct planlatch_error *error);
