/* What the page may ask for. page/server/api.js lists the calls, with params and results.
 *
 * A call blocks on the daemon and may take seconds to render, so it runs on a worker (jobs.h). */
#pragma once

#include "daemon_client.h"

#include <planlatch/value.h>

struct api_call;

typedef json_t *api_handler(struct daemon_client *daemon, json_t *params,
                            struct planlatch_error *error);

/* JSON with the status 200, and otherwise a safe sentence. The caller frees its strings. */
struct api_reply {
    unsigned status;
    char *text;
    char *secret; /* of a device that has just been paired, for its cookie; otherwise NULL */
};

/* NULL for an unknown name. */
const struct api_call *api_named(const char *name);

/* The one call that a stranger may make. It has no name. */
const struct api_call *api_pairing(void);

struct api_reply api_run(const struct api_call *call, struct daemon_client *daemon,
                         struct planlatch_text body);
