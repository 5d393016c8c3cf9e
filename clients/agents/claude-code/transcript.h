/* A session's transcript, which holds what no hook event reports. */
#pragma once

#include "clients/agents/kit/line_tail.h"

/* Starts at the present end of the event's transcript, which need not exist yet. */
struct line_tail transcript_from_end(const json_t *event);

/* Whether the entries written since include one for a tool call that the person turned down. */
bool transcript_has_rejection(struct line_tail *transcript);

/* False only if the transcript has that tool call, and none after it. It reads the whole file. */
bool transcript_may_have_calls_after(const json_t *event, const char *tool_use_id);
