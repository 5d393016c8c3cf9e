/* What is served under the token: GET for the page's files and "events", POST for "api/NAME". */
#pragma once

#include "live.h"

#include <planlatch/value.h>

enum MHD_Result routes_serve(struct live *live, struct MHD_Connection *connection,
                             const char *method, const char *path, struct planlatch_text body);
