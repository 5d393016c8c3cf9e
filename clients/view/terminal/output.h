/* Standard output, for people: colour and a pager on a terminal, and neither anywhere else. */
#pragma once

#include "layout.h"

/* Call it once, before printing. */
void output_start(bool paged);

/* Waits for the pager, if there is one. */
void output_finish(void);

/* The terminal's width, or 0 when the output is not a terminal. */
int output_columns(void);

/* `text` must be safe already. */
void output_toned(enum tone tone, const char *text);

/* On a line of its own, after an empty one. `text` must be safe already. */
void output_heading(const char *text);

/* Untrusted text, made safe, with `margin` in front of each line and a newline at the end. */
void output_block(const char *margin, struct planlatch_text text);

/* The same for a plan as it is written. On a terminal, a line that wraps is marked. */
void output_source(const char *margin, struct planlatch_text text);

/* The changed lines of two untrusted texts, with a little context. */
void output_diff(struct planlatch_text old, struct planlatch_text new);

/* A prompt outcome, indented. */
void output_outcome(const json_t *record);

/* An empty layout as wide as the terminal less a margin; anywhere else, nothing wraps. */
struct layout output_new_layout(int margin);

void output_layout(const char *margin, const struct layout *layout);
