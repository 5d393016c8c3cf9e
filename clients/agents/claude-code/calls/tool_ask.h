/* A PermissionRequest for any tool but the plan's, as an item, and the item's answer as a decision.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#define CLAUDE_QUESTION_TOOL "AskUserQuestion"

/* The `kind` and the `ask` of item.ask. NULL if the event cannot be shown in full. */
json_t *tool_ask_params(const json_t *event);

/* What the hook tells Claude for this answer. */
json_t *tool_ask_decision(const json_t *event, const json_t *answer);

/* What a later hook's input shows to have become of the event's call, or NULL:
 *
 *   {ran: true, answers?}   `answers` is a question's, by the text of each part
 *   {told: [text]}          it did not run. The start of what the model was told of each call */
json_t *tool_ask_outcome(const json_t *event, const json_t *later);

/* Whether an outcome is that decision's effect. */
bool tool_ask_took_effect(const json_t *decision, const json_t *outcome);

/* What the dialog was answered with, for `answeredElsewhere`: a refusal, or what an outcome shows.
 */
json_t *tool_ask_refusal(const json_t *event);
json_t *tool_ask_answer_in(const json_t *event, const json_t *outcome);
