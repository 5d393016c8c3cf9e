/* Taking the person to where a record's agent works. */
#pragma once

#include "context.h"

/* `t` goes to its tmux pane, `!` opens a shell in its folder, and `H` hands an item back to be
 * answered there. A notice says why they cannot. False for any other key. */
bool jump_press(struct context *context, const json_t *record, int key);
