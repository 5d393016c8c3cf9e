#pragma once

#include <jansson.h>

/* A permission prompt that shows all that a tool call would run or write: the `kind`, the `ask` and
 * perhaps the `summary` of item.ask. NULL for an event with no tool or no input. */
json_t *tool_detail_params(const json_t *event);
