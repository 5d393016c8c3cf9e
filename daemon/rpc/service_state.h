/* What all peers share: the store, the inbox, the work behind them, and the UIs that watch. */
#pragma once

#include "daemon/background/background.h"
#include "line.h"

struct peer;

struct service {
    struct store *store;
    struct inbox *inbox;
    struct background background;
    bool drops_prompts; /* what people typed to their agents is neither stored nor passed on */
    const struct parsed_line *arriving; /* the line that is being handled, or NULL */
    struct peer *watchers, *unsynced;
    size_t ui_count;
    uint64_t last_client_id;
};
