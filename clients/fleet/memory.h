/* The little that a reviewer must remember by itself: short texts, each in a file of its own below
 * `fleet/` in the state folder. */
#pragma once

#include <planlatch/error.h>

/* Free it. The error is NOT_FOUND if there is none. */
char *memory_recall(const char *folder, const char *name, struct planlatch_error *error);
bool memory_keep(const char *folder, const char *name, const char *text,
                 struct planlatch_error *error);
void memory_forget_older(const char *folder, int64_t age_ms);
