/* What surrounds every view: the key bar, notices, the input box and the help. */
#pragma once

#include "context.h"

bool frame_fits(void);
void frame_draw_too_small(void);
void frame_draw_help(int scopes);

/* `hints` is "key what|key what", for when nothing is being typed. Gives the first row that the
 * view may not use. */
int frame_draw(const struct context *context, const char *hints);

/* What is wrong with the fleet or the pushes, above `bottom`. Gives the row where that starts. */
int frame_draw_problems(const struct context *context, int bottom);
