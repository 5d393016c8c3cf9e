/* The frames that planlatch itself puts into the pipe, and those that it reports. */
#pragma once

#include "clients/agents/kit/proxy/stream.h"

void frame_send_new(struct stream *stream, json_t *frame);
void frame_send_prompt(struct stream *to_claude, struct planlatch_text text);

/* Reports the prompt outcome in each frame of an array, which it empties. */
void frames_report_outcomes(const char *socket, json_t *frames);
