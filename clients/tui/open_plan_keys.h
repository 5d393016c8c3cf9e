#pragma once

#include "open_plan.h"

enum open_plan_next {
    OPEN_PLAN_STAY,
    OPEN_PLAN_CLOSE,
    OPEN_PLAN_OPEN_NEWER,
};

/* For a key while neither the input box nor the answer panel is open. */
enum open_plan_next open_plan_press(struct open_plan *open, int key);

/* After each key in the input box. */
void open_plan_take_input(struct open_plan *open, bool closes);
