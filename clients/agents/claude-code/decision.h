/* What planlatch offers for Claude Code, and how each answer is put to it. */
#pragma once

#include "clients/base/text/buffer.h"
#include <planlatch/plan.h>

#define CLAUDE_AGENT "claude-code"
#define CLAUDE_PLAN_TOOL "ExitPlanMode"

/* A request for this text, with the actions that Claude Code has been seen to carry out. */
struct planlatch_request claude_request(struct planlatch_text plan);

/* Takes back the actions that need a PostToolUse hook. */
void claude_offer_without_hooks(struct planlatch_request *request);

/* The permission mode that an approval sets. */
const char *claude_mode(const struct planlatch_response *response);

/* Offers to go on in `mode`, the one before plan mode, if that is more than the default. */
void claude_offer_mode(json_t *params, const char *mode);

/* The permission decision, as both a hook and a host give it. An approval that relies on
 * PostToolUse is marked for claude_after_unchecked. */
json_t *claude_decision(const struct planlatch_result *result, bool keeps_mode, bool needs_hook);

/* What a PermissionRequest hook prints for a decision. */
json_t *claude_hook_decision_new(json_t *decision);

/* A denial for a plan whose answer cannot be carried out. */
json_t *claude_refusal(const char *failure, bool ends_turn);

/* These read what the model was told of a rejection: whether that came from claude_decision, and
 * what the person typed if it came from the dialog. */
bool claude_is_our_denial(struct planlatch_text told);
struct planlatch_text claude_typed_feedback(struct planlatch_text told);

/* Whether an approval ends the turn, with nothing implemented in it. */
bool claude_stops_turn(const struct planlatch_response *response);

/* Adds what the model is to be told beside an approval, if anything. */
void claude_add_notes(struct buffer *text, const struct planlatch_response *response);

/* What a PostToolUse hook prints after an approval, or NULL when there is nothing to add. */
json_t *claude_after_approval(const struct planlatch_response *response);

/* What it prints when Claude read another text than the one that was approved. */
json_t *claude_after_mismatch(void);

/* What it prints where nobody knows the answer: a stop if the approval has our mark, else NULL. */
json_t *claude_after_unchecked(const json_t *event);

/* What a PreToolUse hook prints to keep a call from running. */
json_t *claude_hold_tool(void);
