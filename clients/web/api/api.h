/* What the page may ask for. page/server/api.js lists the calls, with params and results. */
#pragma once

#include "daemon_client.h"

#include <planlatch/value.h>

/* Gives the result. It blocks on the daemon, and may take seconds to render a plan. */
json_t *api_run(const char *name, struct daemon_client *daemon, struct planlatch_text body,
                struct planlatch_error *error);
