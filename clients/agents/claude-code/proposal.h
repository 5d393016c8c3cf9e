/* One plan on its way from Claude Code to the person and back: what the PermissionRequest hook and
 * `planlatch run` share as adapters of the kit's review. */
#pragma once

#include "clients/agents/kit/review_driver.h"
#include "ledger.h"

struct proposal {
    const char *socket;
    const json_t *event;        /* shaped like a PermissionRequest hook's input */
    struct ledger ledger;       /* not open where Claude runs none of our hooks */
    char id[PLANLATCH_ID_SIZE]; /* by which the ledger knows the plan */
    struct review_driver *driver;
};

/* Fails for an event with no plan. Call proposal_deinit either way. */
bool proposal_init(struct proposal *proposal, const char *socket, const json_t *event,
                   struct planlatch_error *error);
void proposal_deinit(struct proposal *proposal);

/* The event's plan, where it comes from, and all that hooks can do with it. */
struct planlatch_request proposal_request(const struct proposal *proposal);

/* Such a request as the params of plan.request. */
json_t *proposal_encode(const struct proposal *proposal, const struct planlatch_request *request);

/* With the ledger open: takes the id that PreToolUse made. Fails if Claude has moved on already, or
 * if there is a `tool_use_id` and PreToolUse did not see that call. */
bool proposal_claim(struct proposal *proposal, struct planlatch_text tool_use_id,
                    struct planlatch_error *error);
bool proposal_has_ledger(const struct proposal *proposal);

/* Starts the review. `setup` needs no socket. */
void proposal_ask(struct proposal *proposal, struct review_setup setup,
                  const struct planlatch_request *request);

/* For the adapter's functions of the same names. Either may finish the review. */
void proposal_read_text(struct proposal *proposal, const struct planlatch_result *result);
void proposal_asked_again(struct proposal *proposal, struct planlatch_text text);

/* Puts the answer where the later hooks read it. Gives why Claude must not get it, or NULL. */
const char *proposal_record(struct proposal *proposal, const struct planlatch_result *result,
                            struct planlatch_text approved);

/* What to tell Claude once that has succeeded. */
json_t *proposal_decision(const struct proposal *proposal, const struct planlatch_result *result);

/* Whether Claude still waits for this plan. It brings `ledger.entry` up to date. */
bool proposal_is_current(struct proposal *proposal);

/* Whether a later hook has seen the answer take effect. */
bool proposal_was_applied(struct proposal *proposal);

/* Notes that the dialog has gone. `answer` is what it was told, or NULL. */
void proposal_dismiss(struct proposal *proposal, const struct planlatch_response *answer);
