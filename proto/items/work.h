/* A turn's work, as item.attach takes it and work.get gives it. Not part of the public API. */
#pragma once

#include <planlatch/value.h>

#define WORK_PATCH_BYTES_MAX ((size_t)4 << 20) /* of both diffs together */
#define WORK_FILES_MAX 5000                    /* in each */

/* The `files` of the whole task's diff, or of the last turn's. NULL if there is no diff. */
json_t *work_files(const json_t *work, bool of_turn);

/* How many more files that diff has, which are not listed. */
int64_t work_more_files(const json_t *work, bool of_turn);

/* NULL if no file has that path, nor had it before a rename. */
json_t *work_find_file(const json_t *files, struct planlatch_text path);
