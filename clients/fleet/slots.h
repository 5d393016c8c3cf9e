/* The topics under which a machine tells of its items. They are used again, so that the server
 * holds what waits and the latest endings, however many items there have been. */
#pragma once

#include "keys.h"

struct slot {
    char topic[32];
    struct hash key;
    json_t *offer; /* without its text; NULL for a slot that holds only a reply */
    bool is_spent;
    struct slot *prev, *next;
};

struct slots {
    struct slot *waiting, *spent; /* oldest first */
    size_t count, spent_count;
};

void slots_deinit(struct slots *slots);

/* The slot of an item's latest asking, if it still has one. */
struct slot *slots_find(const struct slots *slots, const char *request_id);
struct slot *slots_find_waiting(const struct slots *slots, const struct hash *key);

/* Takes `offer` over. */
struct slot *slots_take_new(struct slots *slots, const struct hash *key, json_t *offer);

/* Lets it be used again, once enough others have been spent after it. */
void slots_spend(struct slots *slots, struct slot *slot);
