/* What the dual output shows of a turn: its start, the model's messages, and the calls that run. */
#pragma once

#include "clients/agents/kit/hooks/left_running.h"
#include "requests.h"

struct progress {
    json_t *message; /* the model's last text in this turn, or NULL */
    bool is_sequel;  /* no typed prompt began the turn */
    json_t *command; /* the last that the model asked to have run in the background */
    struct left_running left_running; /* a Stop names only subagents */
};

void progress_take_event(struct progress *progress, struct requests *requests, const json_t *event);
