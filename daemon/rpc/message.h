/* Replies and notifications. Records are JSON text already, so these only put an envelope round
 * them. Any thread may call them. */
#pragma once

#include "daemon/net/outgoing.h"
#include <planlatch/error.h>

/* `id` may be NULL, for null. */
struct outgoing *message_result(const json_t *id, const json_t *result);
struct outgoing *message_error(const json_t *id, const struct planlatch_error *error);

/* A result that is the object `head`, and under `name` one record or an array of them. `head` has
 * at least one member. */
struct outgoing *message_result_with_record(const json_t *id, const json_t *head, const char *name,
                                            struct planlatch_text record);
struct outgoing *message_result_with_records(const json_t *id, const json_t *head, const char *name,
                                             const struct planlatch_text *records, size_t count);

/* `params` is an object with at least one member. It gains `content`, if given, as planContent. */
struct outgoing *message_notification(const char *method, struct planlatch_text params,
                                      const json_t *content);
