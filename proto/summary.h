#pragma once

#include <planlatch/value.h>

/* A plan's default summary, as a part of the plan: the text of its first heading, else its first
 * line that is not blank, cut to 200 characters. Absent for a blank plan. */
struct planlatch_text summary_of(struct planlatch_text plan);

/* The same for a text that is not Markdown, and so has no headings. */
struct planlatch_text summary_of_plain(struct planlatch_text text);

/* The start of a text: as many whole characters as fit in so many bytes. */
struct planlatch_text text_cut(struct planlatch_text text, size_t bytes_max);
