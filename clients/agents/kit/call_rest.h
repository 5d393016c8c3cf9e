/* An adapter lists the members of a request that it shows in a better way, or knows to decide
 * nothing. All others are shown as JSON. kit/extension/call_detail.mjs does the same. */
#pragma once

#include <planlatch/value.h>

/* The members of `value`, at any depth, that `known` does not account for. NULL if none is left.
 * `known` is true for any value, an object for the members of an object or of each object in a
 * list, or else the one value that needs no showing. Each also accounts for null. */
json_t *call_rest_of(const json_t *value, const json_t *known);

/* Puts `rest` ahead of a permission prompt's detail and preview. Either may be NULL. */
void call_rest_show_new(json_t *params, json_t *rest);
