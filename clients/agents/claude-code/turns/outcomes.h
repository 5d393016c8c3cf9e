/* Prompt outcomes, which Claude Code spells one way in its stream and another in its transcript.
 * Both carry the same uuid, so an outcome that is seen twice is stored once. */
#pragma once

#include <planlatch/value.h>

/* The params of prompt.report for a stream frame or transcript entry; NULL if it has no outcome.
 * Without a `prompt`, it has the one that the entry quotes. No other member quotes any of the
 * array `prompts`. */
json_t *claude_outcome_report(const json_t *entry, const json_t *prompt, const json_t *prompts);

/* It may be absent. */
struct planlatch_text claude_prompt_quoted_in(const json_t *entry);
