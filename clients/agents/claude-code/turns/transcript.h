/* A session's transcript, which holds what no hook event reports. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Whether an entry says that the person turned a tool call down. `call_id` may become NULL. */
bool transcript_is_rejection(const json_t *entry, const json_t **call_id);

/* Whether the tool call of a PreToolUse event came after a plan, in the same message. */
bool transcript_call_follows_plan(const json_t *event);
