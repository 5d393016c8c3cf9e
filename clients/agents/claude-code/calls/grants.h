/* Claude's `permission_suggestions`, as the wider grants of a permission prompt. One that planlatch
 * cannot spell out is not offered. */
#pragma once

#include <planlatch/value.h>

/* The `options` of the ask. */
json_t *grants_options(const json_t *event);

/* The `updatedPermissions` that carry out one of them. NULL for any other id, or none. */
json_t *grants_updates(const json_t *event, struct planlatch_text option_id);
