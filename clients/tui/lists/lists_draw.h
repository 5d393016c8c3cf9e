#pragma once

#include "lists.h"

/* Draws the tabs, the list and the preview, above `bottom`. */
void lists_draw(struct lists *lists, int bottom);

/* Its two halves, for a screen that has them side by side. */
void lists_draw_alone(struct lists *lists, int bottom);
void lists_draw_preview(struct lists *lists, int bottom);
const char *lists_key_hints(const struct lists *lists);
