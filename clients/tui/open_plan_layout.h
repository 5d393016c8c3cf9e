#pragma once

#include "open_plan.h"
#include "screen.h"

/* Brings `layout` up to date, keeping the cursor on its line. */
void open_plan_lay_out(struct open_plan *open);
