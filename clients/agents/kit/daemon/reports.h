/* Calls that only inform the daemon. An agent waits a moment for each at most, and never hears of a
 * failure: a frozen daemon still carries the call out when it wakes. */
#pragma once

#include <jansson.h>

#define REPORTS_TIMEOUT_MS 100

/* Reasons for an answer that had no effect. */
#define REASON_TOO_LATE "the agent's own dialog was answered or closed first"
#define REASON_TURN_OVERTAKEN "the agent had just begun another turn, or been closed"
#define REASON_PLAN_CHANGED "the plan changed after it was shown"

/* `failure` is why the answer had no effect, or NULL if it had. */
void reports_confirm(const char *socket, const char *request_id, const char *failure);

/* For when the daemon is back: sends the confirmations that it missed. */
void reports_repeat_unheard(const char *socket);

void reports_attach(const char *socket, const char *request_id, json_t *work);

/* `report` is the params of prompt.report, less what origin_add finds. */
void reports_prompt_outcome(const char *socket, const json_t *report);
