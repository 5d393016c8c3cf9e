#pragma once

#include "lists.h"

/* Draws the tabs, the list and the preview, above `bottom`. */
void lists_draw(struct lists *lists, int bottom);
const char *lists_key_hints(const struct lists *lists);
