/* A blocked prompt may hold a secret. The daemon keeps a report's `prompt` in memory and stores the
 * rest, so nothing else that it is sent may quote the prompt. */
#pragma once

#include <planlatch/value.h>

/* `text` as a JSON string, with a mark in place of each quotation of the prompt: whole or cut, as
 * it is or escaped as JSON, or only a word of it that looks like a key. NULL for an absent text. */
json_t *blocked_prompt_removed(struct planlatch_text text, struct planlatch_text prompt);

/* Does that to the reason, the detail and the hook in the params of prompt.report. */
void blocked_prompt_remove_from_report(json_t *report, struct planlatch_text prompt);
