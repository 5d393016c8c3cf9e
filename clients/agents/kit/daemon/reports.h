/* Calls that only inform the daemon. An agent waits a moment for each at most, and never hears of a
 * failure: a frozen daemon still carries the call out when it wakes. */
#pragma once

#include "proto/items/kind.h"

#include <planlatch/link.h>

#define TELL_TIMEOUT_MS 100

/* Reasons for an answer that had no effect. */
#define TELL_TOO_LATE "the agent's own dialog was answered or closed first"
#define TELL_PLAN_CHANGED "the plan changed after it was shown"

/* `failure` is why the answer had no effect, or NULL if it had. */
void tell_confirm(const char *socket, const char *request_id, const char *failure);

/* `report` is the params of prompt.report, less what origin_add finds. */
void tell_report(const char *socket, const json_t *report);

/* Cancels on the connection of the item's own request, which it therefore cannot overtake. */
void tell_withdrawal(struct planlatch_link *link, enum kind kind, const char *request_id,
                     const json_t *answered_elsewhere);
