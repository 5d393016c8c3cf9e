/* A hosted Claude's plan request, from the frame that asks to the effect of the answer. */
#pragma once

#include "state.h"

/* Tells Claude why a request gets no answer from a person. False, and nothing is done, if the host
 * may be asked instead. */
bool hosted_plan_refuse(struct relay *relay, const json_t *request_id, const char *reason);

/* True if the plan went to the inbox or was refused, so that the host is not to be asked. */
bool hosted_plan_begin(struct relay *relay, const json_t *frame, struct planlatch_text line);

/* Withdraws the plan that waits under that id, if any. `host_decision` may be NULL. False if there
 * was one that the host never saw. */
bool hosted_plan_withdraw(struct relay *relay, const json_t *request_id,
                          const json_t *host_decision);

/* Withdraws the plans that wait, and forgets a deferred one. */
void hosted_plans_withdraw(struct relay *relay);

/* Looks in a line from Claude for the effect of an answer. */
void hosted_plans_confirm(struct relay *relay, struct planlatch_text line);

/* For the end of a deferred plan's turn. True if the implementing turn has been started. */
bool hosted_plan_implement(struct relay *relay);
