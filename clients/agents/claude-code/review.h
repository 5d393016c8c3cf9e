/* One plan on its way from Claude Code to the person and back. The PermissionRequest hook and
 * `planlatch run` each wait on its `asking` in their own way, and share the rest. */
#pragma once

#include "clients/agents/kit/polled_asking.h"
#include "clients/base/file.h"
#include "ledger.h"

/* Set by `planlatch run` for its Claude, whose hooks then leave the asking and reporting to it. */
#define CLAUDE_HOSTED_VARIABLE "PLANLATCH_HOSTED"

struct review {
    const char *socket;
    const json_t *event;              /* shaped like a PermissionRequest hook's input */
    struct planlatch_request request; /* what is offered; its planContent is what is shown */
    char id[PLANLATCH_ID_SIZE];
    struct file_contents revised; /* holds the plan once its file has changed */
    struct ledger ledger;         /* never opened where Claude runs none of our hooks */
    struct polled_asking asking;
};

/* Fails for an event with no plan. */
bool review_init(struct review *review, const char *socket, const json_t *event,
                 struct planlatch_error *error);
void review_deinit(struct review *review);

/* Takes the id that PreToolUse made. Fails if Claude has already moved on. */
bool review_claim(struct review *review, struct planlatch_error *error);

/* The same, but only if PreToolUse has run for this very tool call, which shows that PostToolUse
 * will too. Otherwise the review goes without a ledger, and offers only what needs no hook. */
bool review_claim_if_hooked(struct review *review, struct planlatch_text tool_use_id,
                            struct planlatch_error *error);
bool review_has_ledger(const struct review *review);

bool review_ask(struct review *review, struct planlatch_error *error);

/* Locks the ledger, and tells whether Claude still waits for this plan. */
bool review_lock_if_current(struct review *review);

/* After an answer: gives the decision for Claude. With NULL, either the plan file had changed and
 * `asking` now waits for the new text, or the review has failed and `asking` waits no more. */
json_t *review_conclude(struct review *review, struct planlatch_error *error);
