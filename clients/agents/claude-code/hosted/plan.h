/* A hosted Claude's plan request, from the frame that asks to the effect of the answer. */
#pragma once

#include "clients/agents/claude-code/plans/proposal.h"
#include "relay.h"

enum hosted_stage {
    HOSTED_ASKING,     /* Claude waits */
    HOSTED_CONFIRMING, /* it has been answered, and the tool's result will show the effect */
    HOSTED_DEFERRED,   /* approved, and to be implemented once this turn has ended */
    HOSTED_OVER,
};

struct hosted_plan {
    LIST_ENTRY(hosted_plan) siblings;
    struct relay *relay;
    enum hosted_stage stage;
    struct review_driver *review;
    bool has_hooks;     /* the session's process has seen this call, and will see what follows */
    struct buffer line; /* as Claude sent it */
    json_t *frame, *event;
    bool host_has_it;
    bool person_answered;   /* the text that is now in review */
    struct buffer approved; /* while CONFIRMING, what Claude should read; empty for a rejection */
};

/* Tells Claude why a request gets no answer from a person. False, and nothing is done, if the host
 * may be asked instead. */
bool hosted_plan_refuse(struct relay *relay, const json_t *request_id, const char *reason);

/* True if the plan went to the inbox or was refused, so that the host is not to be asked. */
bool hosted_plan_begin(struct relay *relay, json_t *frame, struct planlatch_text line);

/* These give NULL if there is none. */
struct hosted_plan *hosted_plan_in_stage(const struct relay *relay, enum hosted_stage stage);
struct hosted_plan *hosted_plan_asked_as(const struct relay *relay, const json_t *request_id);

/* Takes the plan out of the inbox if it is still there, and frees it. `host_decision` may be NULL.
 */
void hosted_plan_end(struct hosted_plan *plan, const json_t *host_decision);

/* Looks in a line from Claude for the effect of an answer. */
void hosted_plans_confirm(struct relay *relay, struct planlatch_text line);

/* Ends a deferred plan, at the end of its turn. True if the implementing turn has been started. */
bool hosted_plan_implement(struct hosted_plan *plan);
