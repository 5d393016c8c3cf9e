#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

/* Puts a reference to `value`, which may be NULL, in place of the one in `slot`. */
static inline void json_keep(json_t **slot, const json_t *value) {
    json_t *earlier = *slot;
    *slot = json_incref((json_t *)value);
    json_decref(earlier);
}

/* JSON for people to read, with each number as short as it can be and stay the same. Free it. */
char *json_text_indented(const json_t *json, size_t spaces);

/* Parses what an agent wrote, and leaves it as it is. Integers too large for jansson become reals.
 */
json_t *json_text_parse(struct planlatch_text text, struct planlatch_error *error);
