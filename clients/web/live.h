/* The daemon's feed on a libuv loop, passed on to every tab. page/types.js lists the events. */
#pragma once

#include "clients/base/feed.h"
#include "streams.h"

#include <uv.h>

struct live {
    struct feed feed;
    struct streams streams;
    uv_poll_t *poll; /* NULL while the daemon is away */
    uv_timer_t retry, heartbeat;
    json_int_t seen_prompt_id, unseen_prompts;
    bool failed; /* for good; the loop has been stopped */
    struct planlatch_error error;
};

/* Waits for the daemon's first answer. Call live_stop and, once the loop has ended, feed_deinit
 * even if it fails. */
bool live_start(struct live *live, uv_loop_t *loop, const char *socket);
void live_stop(struct live *live);

/* Passes on what has arrived. It must follow every feed_call, which may have read ahead. */
void live_settle(struct live *live);

json_t *live_snapshot(const struct live *live);
void live_mark_prompts_seen(struct live *live);
