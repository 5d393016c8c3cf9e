/* Tells the daemon what one session is doing, on a libuv loop. It never waits for the daemon, and
 * reports again to one that has restarted. The session ends with the reporter, or its process. */
#pragma once

#include <jansson.h>
#include <uv.h>

struct reporter;

/* Gets what a person asks of the session, such as session.stopRequested. */
typedef void reporter_listener(void *context, const json_t *notification);

/* `socket` may be NULL for the default, and must outlive the reporter. */
struct reporter *reporter_new(uv_loop_t *loop, const char *socket, reporter_listener *listener,
                              void *context);

/* Takes NULL. The loop must run on to release it. */
void reporter_free(struct reporter *reporter);

/* `report` is the params of session.report, less what origin_add finds. A repeat is not sent, and
 * a new activity alone goes out with the branch that was last read. */
void reporter_update(struct reporter *reporter, const json_t *report);
