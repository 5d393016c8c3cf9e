#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

/* JSON for people to read, with each number as short as it can be and stay the same. Free it. */
char *json_text_indented(const json_t *json, size_t spaces);

/* A copy of an object without the members in a NULL-terminated list. */
json_t *json_text_rest(const json_t *object, const char *const *known);
bool json_text_has_only(const json_t *object, const char *const *known);

/* Adds any such members to the end of the text `name` of `shown`. */
void json_text_add_rest(json_t *shown, const char *name, const json_t *object,
                        const char *const *known);

/* Parses what an agent wrote, and leaves it as it is. Integers too large for jansson become reals.
 */
json_t *json_text_parse(struct planlatch_text text, struct planlatch_error *error);
