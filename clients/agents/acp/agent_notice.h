/* What an agent says for itself among its model's words. */
#pragma once

#include <planlatch/value.h>

/* Whether a session/update is marked as such. */
bool agent_notice_is_marked(const json_t *update);

/* If the update says that a hook has blocked the prompt, the hook's reason; else NULL. Claude and
 * Qwen say so in place of a model's first words. Gemini says nothing. Free it. */
char *agent_notice_block_reason(const json_t *update);
