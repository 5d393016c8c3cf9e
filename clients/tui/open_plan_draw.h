#pragma once

#include "open_plan.h"

/* Draws the plan, and the answer panel if that is open, above `bottom`. */
void open_plan_draw(struct open_plan *open, int bottom);
const char *open_plan_key_hints(const struct open_plan *open);
