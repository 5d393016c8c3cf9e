/* What a plan is called in lists, and where its lines end. Not part of the public API. */
#pragma once

#include <planlatch/value.h>

/* A plan's default summary, as a part of the plan: the text of its first heading, else its first
 * line that is not blank, cut to 200 characters. Absent for a blank plan. */
struct planlatch_text summary_of(struct planlatch_text plan);

/* The same for a text that is not Markdown, and so has no headings. */
struct planlatch_text summary_of_plain(struct planlatch_text text);

/* The plan's first heading, if its summary is a list or has several lines. Otherwise absent. */
struct planlatch_text summary_better_title(struct planlatch_text summary,
                                           struct planlatch_text plan);

/* What an item's record is listed by: that title, else its summary. */
struct planlatch_text summary_title(const json_t *record);

/* How many lines of YAML front matter a plan starts with, the two `---` included. */
int text_front_matter_lines(struct planlatch_text plan);

/* For a JSON string whose lines end in CR alone, a copy with LF. Otherwise the same string. */
json_t *text_with_line_feeds(const json_t *text);
