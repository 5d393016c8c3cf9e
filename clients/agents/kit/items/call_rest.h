/* An adapter lists the members of a request that it shows in a better way, or knows to decide
 * nothing. All others are shown as JSON. kit/extension/call_detail.mjs does the same. */
#pragma once

#include <planlatch/value.h>

/* The members of `value`, at any depth, that `known` does not account for. NULL if none is left.
 * `known` is true for any value, an object for the members of an object or of each object in a
 * list, or else the one value that needs no showing. Each also accounts for null. */
json_t *call_rest_of(const json_t *value, const json_t *known);

/* The same for the members in a NULL-terminated list, with any value. It is never NULL. */
json_t *call_rest_without(const json_t *object, const char *const *names);
bool call_rest_is_empty(const json_t *object, const char *const *names);

/* Adds any such members to the end of the text `name` of `shown`. */
void call_rest_add_to_text(json_t *shown, const char *name, const json_t *object,
                           const char *const *names);

/* Puts `rest` ahead of a permission prompt's detail and preview. Either may be NULL. */
void call_rest_show_new(json_t *params, json_t *rest);
