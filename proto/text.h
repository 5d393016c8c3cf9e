/* Small things to do with a text. Not part of the public API. */
#pragma once

#include <planlatch/value.h>

/* What follows `opening`; NULL if the string is NULL, or starts otherwise. */
const char *string_after(const char *string, const char *opening);

/* The start of a text: as many whole characters as fit in so many bytes. */
struct planlatch_text text_cut(struct planlatch_text text, size_t bytes_max);

/* How many lines planlatch_text_next_line gives. */
int text_line_count(struct planlatch_text text);

/* The last part of a path, which names a project that has no `repo`. */
struct planlatch_text text_folder_name(struct planlatch_text path);
