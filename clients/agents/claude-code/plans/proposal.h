/* What the session's process and `planlatch run` share when they ask about a plan. Each `event` is
 * shaped like a PermissionRequest hook's input. */
#pragma once

#include "clients/agents/kit/daemon/review_driver.h"

/* The event's plan, and all that hooks can do with it. */
struct planlatch_request proposal_request(const json_t *event);

/* Puts into the params of any item who asks, and from where. */
void proposal_add_origin(json_t *params, const json_t *event);

/* For a review_adapter's function of the same name. It may finish the review. */
void proposal_read_text(struct review_driver *review, const json_t *event,
                        const struct planlatch_result *result);
