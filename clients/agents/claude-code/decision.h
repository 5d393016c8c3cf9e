/* What planlatch offers for Claude Code, and how each answer is put to it. */
#pragma once

#include "clients/base/buffer.h"
#include "clients/base/file.h"
#include <planlatch/plan.h>

#define CLAUDE_AGENT "claude-code"
#define CLAUDE_PLAN_TOOL "ExitPlanMode"

/* A request for this text, with the actions that Claude Code has been seen to carry out. */
struct planlatch_request claude_request(struct planlatch_text plan);

/* Takes back the actions that need a PostToolUse hook. */
void claude_offer_without_hooks(struct planlatch_request *request);

/* The permission mode that an approval sets. */
const char *claude_mode(const struct planlatch_response *response);

/* The permission decision, as both a hook and a host give it. */
json_t *claude_decision(const struct planlatch_result *result);

/* Adds what the model is to be told beside an approval, if anything. */
void claude_add_notes(struct buffer *text, const struct planlatch_response *response);

/* What a PostToolUse hook prints after an approval, or NULL when there is nothing to add. */
json_t *claude_after_approval(const struct planlatch_response *response);

/* What it prints when Claude read another text than the one that was approved. */
json_t *claude_after_mismatch(void);

/* Equal but for line endings, a BOM and white space at the ends. */
bool claude_same_plan(struct planlatch_text a, struct planlatch_text b);

/* The text that an approval covers: the edited plan, else the one that was shown. */
struct planlatch_text claude_approved_text(const struct planlatch_result *result,
                                           struct planlatch_text shown);

/* Claude reads the plan file when it is approved, not when it asks. True if it would then get
 * another text than the approved one; *on_disk is that text, or empty if it cannot be shown. */
bool claude_plan_file_changed(const json_t *tool_input, const struct planlatch_result *result,
                              struct planlatch_text shown, struct file_contents *on_disk);
