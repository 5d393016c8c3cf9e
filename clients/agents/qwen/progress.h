/* What the dual output shows of a turn: its start, the model's messages, and the calls that run. */
#pragma once

#include "requests.h"

struct progress {
    json_t *message; /* the model's last text in this turn, or NULL */
    bool is_sequel;  /* no typed prompt began the turn */
};

void progress_take_event(struct progress *progress, struct requests *requests, const json_t *event);
