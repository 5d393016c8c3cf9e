/* What the session's process and `planlatch run` share when they ask about a plan. Each `event` is
 * shaped like a PermissionRequest hook's input. */
#pragma once

#include "clients/agents/kit/session/session.h"

/* The event's plan, and all that hooks can do with it. */
struct planlatch_request proposal_request(const json_t *event);

/* Puts into the params of any item who asks, and from where. */
void proposal_add_origin(json_t *params, const json_t *event);

/* The wait_adapter's read_text, for a wait whose `request` is such an event. */
void proposal_read_text(struct wait *wait);
