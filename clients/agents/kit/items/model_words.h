/* What a model is told of an answer that its agent has no words for. */
#pragma once

#include "proto/items/kind.h"

#define WORDS_REJECTED "The user rejected this plan."
#define WORDS_DENIED "The user did not allow this call."
#define WORDS_DECLINED "The user declined to answer."
#define WORDS_IMPLEMENT "Implement the approved plan."

/* That the item was turned down, with the feedback if there is any. */
json_t *words_of_refusal(enum kind kind, struct planlatch_text feedback);

/* `opening`, then the edited plan and the notes of an approval. Each may be absent. NULL if all
 * are. */
json_t *words_beside_approval(const char *opening, struct planlatch_text edit,
                              struct planlatch_text notes);

/* Whether a user's message is one of these, and so not the person's prompt. */
bool words_are_ours(const char *message);

/* What a hook of Gemini's or Qwen's prints to add words to a tool's result. Both would turn < and >
 * into entities, so words that have one go as a JSON string. It takes over `words`. */
json_t *words_from_hook_new(const char *event_name, json_t *words);
