#pragma once

#include <stdbool.h>

/* Prints a user for the server's configuration, with a new password. Gives an exit status. */
int account_print(const char *name, bool is_reviewer);
