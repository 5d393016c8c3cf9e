#pragma once

#include "context.h"

/* Takes the person to the agent's tmux pane, or says in a notice why it cannot. */
void jump_to_pane(struct context *context, const struct planlatch_plan *plan);
