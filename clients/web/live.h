/* The daemon's feed on a libuv loop, passed on to every tab. page/types.js lists the events. */
#pragma once

#include "clients/base/feed.h"
#include "streams.h"

#include <uv.h>

struct live {
    struct feed feed;
    struct streams streams;
    uv_timer_t heartbeat;
    json_int_t seen_prompt_id, unseen_prompts;
    bool failed; /* for good; the loop has been stopped */
};

/* Waits for the daemon's first answer. Call live_stop even if it fails. */
bool live_start(struct live *live, uv_loop_t *loop, const char *socket);
void live_stop(struct live *live);

json_t *live_snapshot(const struct live *live);
void live_mark_prompts_seen(struct live *live);
