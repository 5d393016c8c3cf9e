/* A review in progress: {feedback?, comments?, editedPlan?}. */
#pragma once

#include <planlatch/error.h>

/* A checked copy, without the parts that are empty. */
json_t *draft_decode(const json_t *json, struct planlatch_error *error);

/* Adds to `draft` whatever only `other` has. For two UIs that wrote without hearing of each other:
 * a comment may come back after being deleted, but none is lost. */
void draft_merge(json_t *draft, const json_t *other);
