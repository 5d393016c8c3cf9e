/* The frames that planlatch itself puts into the pipe. */
#pragma once

#include "clients/agents/kit/stream.h"

void frame_send_new(struct stream *stream, json_t *frame);
void frame_send_prompt(struct stream *to_claude, struct planlatch_text text);
