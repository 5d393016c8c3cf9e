/* Replies and notifications. Records are JSON text already, so these only put an envelope round
 * them. Any thread may call them. */
#pragma once

#include "daemon/net/outgoing.h"
#include <planlatch/error.h>

/* `id` may be NULL, for null. */
struct outgoing *message_result(const json_t *id, const json_t *result);
struct outgoing *message_result_text(const json_t *id, struct planlatch_text result);
struct outgoing *message_error(const json_t *id, const struct planlatch_error *error);

/* A member of a result that holds records: an array of them, or just one. */
struct message_member {
    const char *name;
    const struct planlatch_text *records;
    size_t count;
    bool is_array;
};

/* A result that is the object `head`, and then such members. */
struct outgoing *message_result_with(const json_t *id, const json_t *head,
                                     const struct message_member *members, size_t count);

/* `params` is an object with at least one member. It gains `content`, which is JSON too, as
 * planContent, unless that is absent. */
struct outgoing *message_notification(const char *method, struct planlatch_text params,
                                      struct planlatch_text content);
