/* What the lists show of the record under the cursor. */
#pragma once

#include "context.h"

void preview_lay_out(struct layout *layout, struct feed *feed, const json_t *record);
