/* A session's transcript, which holds what no hook event reports. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Whether an entry says that the person turned a tool call down. `call_id` may become NULL. */
bool transcript_is_rejection(const json_t *entry, const json_t **call_id);

/* Whether the tool call of a PreToolUse event came after a plan, in the same message. */
bool transcript_call_follows_plan(const json_t *event);

/* The text of an entry of the model's, or NULL. */
const json_t *transcript_words(const json_t *entry);

/* The two ways in which a Stop hook keeps a turn going. */
bool transcript_blocks_stop(const json_t *entry);
bool transcript_summary_adds_context(const json_t *summary);
