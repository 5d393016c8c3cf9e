/* The topics item-N, under which a machine publishes its items. They are used again, so that the
 * server holds what waits and the latest endings, however many items there have been. */
#pragma once

#include "clients/fleet/wire/keys.h"

struct item_topic {
    char name[32];
    struct hash key;
    json_t *offer; /* without its text; NULL for a topic that holds only a reply */
    bool has_ended;
    struct item_topic *prev, *next;
};

struct item_topics {
    struct item_topic *list; /* first the one that was taken or ended longest ago */
    size_t count, ended_count;
};

void item_topics_deinit(struct item_topics *topics);

/* The topic of an item's latest asking, if it still has one. */
struct item_topic *item_topics_find(const struct item_topics *topics, const char *request_id);
struct item_topic *item_topics_find_waiting(const struct item_topics *topics,
                                            const struct hash *key);

/* Takes `offer` over. */
struct item_topic *item_topics_take_new(struct item_topics *topics, const struct hash *key,
                                        json_t *offer);

/* Lets it be used again, once enough others have ended after it. */
void item_topics_end(struct item_topics *topics, struct item_topic *topic);
