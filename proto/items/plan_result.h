/* Not part of the public API. */
#pragma once

#include <jansson.h>

/* From the result of item.ask for a plan, that of plan.request: it has the answer's members beside
 * the state, and a response in every state. */
json_t *plan_result_flatten(const json_t *result);
