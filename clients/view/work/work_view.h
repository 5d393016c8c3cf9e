/* How every UI shows a turn's work as a whole. The `char *` results are safe, and to be freed. */
#pragma once

#include <planlatch/value.h>

/* For a list's row: "3 files +40 -2, 1 not in the plan", or "no changes". NULL without a diff. */
char *work_view_size(const json_t *record);

/* The same for a narrow row: "3 files, 1 unplanned" where that would be long. */
char *work_view_brief_size(const json_t *record);

/* work_view_size for the `files` of either diff. */
char *work_view_size_of(const json_t *files, int64_t more_files);

/* "since the plan was approved" or "since the first prompt". */
const char *work_view_start(const json_t *record);

/* What to know before reading the diff, or why there is none; a sentence a line. It may be empty.
 */
char *work_view_notice(const json_t *record);

/* The comments that began this turn, each with where it stands now. Each keeps its members, has its
 * file's present `path`, and gains:
 *   line     the new file's line to show it under, if the diff that is open has that. Otherwise,
 *            and with no `line`, it goes at the head of its file
 *   changed  whether this turn changed its lines. Absent if that is not known */
json_t *work_view_earlier_comments(const json_t *work, const json_t *comments);
