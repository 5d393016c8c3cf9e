/* The little that a reviewer must remember by itself: short texts, each in a file of its own below
 * `fleet/` in the state folder. */
#pragma once

#include <planlatch/error.h>

/* Free it. The error is NOT_FOUND if there is none. */
char *state_files_read(const char *folder, const char *name, struct planlatch_error *error);
bool state_files_write(const char *folder, const char *name, const char *text,
                       struct planlatch_error *error);
void state_files_delete_older(const char *folder, int64_t age_ms);
