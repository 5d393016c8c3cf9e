/* What the page may ask for. page/api.js lists the calls, with their params and results. */
#pragma once

#include "live.h"

typedef json_t *api_handler(struct live *live, json_t *params, struct planlatch_error *error);

/* NULL for an unknown name. */
api_handler *api_named(const char *name);
