/* A hosted Claude's plan request, from the frame that asks to the turn that implements. */
#pragma once

#include "relay.h"

/* True if the plan went to the inbox, so that the host is not to be asked. */
bool hosted_plan_begin(struct relay *relay, json_t *frame, struct planlatch_text line);

/* Deals with an event of the plan's `asking`. */
void hosted_plan_advance(struct relay *relay, enum polled_asking_event event);

/* Whether a control request's id is the plan's. */
bool hosted_plan_has_id(const struct relay *relay, const json_t *request_id);

/* Takes the plan out of the inbox, if there is one. `host_decision` may be NULL. */
void hosted_plan_end(struct relay *relay, const json_t *host_decision);

/* At the end of a deferred plan's turn. True if the implementing turn has been started. */
bool hosted_plan_implement(struct relay *relay);
