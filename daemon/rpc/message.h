/* Replies and notifications. Any thread may make them. Ids, params and members come as JSON text,
 * as records are kept, so nothing is encoded again. */
#pragma once

#include "daemon/net/outgoing.h"
#include <planlatch/error.h>

/* An `id` may be NULL, for null. */
struct outgoing *message_error(const char *id, const struct planlatch_error *error);
struct outgoing *message_result(const char *id, const char *result);
struct outgoing *message_notification(const char *method, const char *params);

/* These add a member to the result or the params. `values` ends with NULL. */
void message_add(struct outgoing *message, const char *name, struct planlatch_text value);
void message_add_array(struct outgoing *message, const char *name, const char *const *values);
