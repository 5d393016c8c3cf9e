/* The storage formats, and the steps from each to the next. */
#pragma once

#include "database.h"

/* Refuses, without writing, a database that this release must not touch. Brings any other to the
 * present format, in one transaction. `folder` is the state folder. */
bool migrations_run(struct database *database, const char *folder);
