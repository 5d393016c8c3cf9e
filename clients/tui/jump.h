/* Taking the person to where a record's agent works. */
#pragma once

#include "context.h"
#include "keys/table.h"

/* Carries out a request for its tmux pane, for a shell in its folder, or to hand an item back to be
 * answered there. A notice says why it cannot. Any other request is ignored. True if the person
 * was taken to the pane. */
bool jump_request(struct context *context, const json_t *record, struct request request);
