/* Calls that only inform the daemon. An agent waits a moment for each at most, and never hears of a
 * failure: a frozen daemon still carries the call out when it wakes. */
#pragma once

#include <planlatch/link.h>
#include <planlatch/outcome.h>
#include <planlatch/response.h>

#define TELL_TIMEOUT_MS 100

/* Reasons for an answer that had no effect. */
#define TELL_TOO_LATE "the agent's own dialog was answered or closed first"
#define TELL_PLAN_CHANGED "the plan changed after it was shown"

/* `answered_elsewhere` may be NULL. */
json_t *tell_cancel_params(const char *request_id,
                           const struct planlatch_response *answered_elsewhere);
void tell_cancel(const char *socket, const char *request_id,
                 const struct planlatch_response *answered_elsewhere);

/* `failure` is why the answer had no effect, or NULL if it had. */
json_t *tell_confirm_params(const char *request_id, const char *failure);
void tell_confirm(const char *socket, const char *request_id, const char *failure);

/* Adds this host's name, and this folder if the report has none. */
void tell_report(const char *socket, const struct planlatch_report *report);

/* Cancels on the connection of the plan's own request, which it therefore cannot overtake. */
void tell_withdrawal(struct planlatch_link *link, const char *request_id,
                     const struct planlatch_response *answered_elsewhere);
