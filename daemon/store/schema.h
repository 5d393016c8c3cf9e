#pragma once

#include "database.h"

/* Reads the version without writing, and refuses a database that this release must not touch. */
bool schema_check(struct store *store, int64_t *version, struct planlatch_error *error);

/* Brings the database from `version` to the present one, in one transaction. */
bool schema_migrate(struct store *store, int64_t version, struct planlatch_error *error);
