/* What the lists show of the record under the cursor. */
#pragma once

#include "clients/tui/context.h"

void preview_lay_out(struct layout *layout, struct context *context, const json_t *record);
