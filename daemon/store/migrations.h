/* The steps from one storage format to the next. */
#pragma once

#include "database.h"

#define FORMAT_VERSION 3

/* Takes the database from `version` to the next, inside the caller's transaction. */
bool migration_run(struct database *database, int64_t version, const char *folder,
                   struct planlatch_error *error);
