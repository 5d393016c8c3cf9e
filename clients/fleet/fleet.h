/* The commands of `planlatch fleet`. Each gives an exit status. */
#pragma once

#include "keys.h"
#include "streams.h"

/* `trusted` is a JSON array of public keys. */
int fleet_share(const char *socket, const struct fleet_server *server, json_t *trusted);

/* History will call the reviewer by `name`. */
int fleet_review(const char *socket, const struct fleet_server *server, const char *name);

/* Prints a user for the server's configuration, with a new password. */
int fleet_print_account(const char *name, bool is_reviewer);
