/* Puts each commit on the disk soon after it is made, without keeping anyone waiting. */
#pragma once

#include "daemon/store/store.h"
#include "lane.h"

struct syncer {
    struct store *store;
    uv_timer_t delay;
    struct job job;
    bool running, is_behind, folder_synced;
};

void syncer_init(struct syncer *syncer, uv_loop_t *loop, struct store *store);
void syncer_note_commit(struct syncer *syncer);
