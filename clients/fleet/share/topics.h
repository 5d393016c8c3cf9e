/* The numbered topics under which a machine publishes all but its manifest. A number says nothing
 * of what it holds, and is used again, so the server holds little however much there has been. */
#pragma once

#include "clients/fleet/wire/keys.h"

enum topic_use {
    TOPIC_ERASED,
    TOPIC_OFFER,
    TOPIC_DIFF,
    TOPIC_PROMPT,
    TOPIC_PASSING, /* an ending, a refusal, or whatever else is soon to be erased */
    TOPIC_USE_COUNT,
};

struct topic {
    char name[24];
    enum topic_use use;
    int64_t since;
    struct hash key; /* of the item that it is about */
    json_t *offer;   /* without its text, if the topic began with that */
    json_t *work;    /* the `work` of the turn's record, as it was when last offered */
    int64_t prompt_id;
    struct topic *prev, *next;
};

struct topics {
    struct topic *list; /* first the one whose use changed longest ago */
    size_t counts[TOPIC_USE_COUNT], count;
};

void topics_deinit(struct topics *topics);

/* The topic of an item's latest asking, if it still has one. */
struct topic *topics_find_item(const struct topics *topics, const char *request_id);

/* With no key, the oldest of that use. */
struct topic *topics_find(const struct topics *topics, enum topic_use use, const struct hash *key);

/* The caller publishes under it, over whatever it held. */
struct topic *topics_take(struct topics *topics, enum topic_use use, const struct hash *key,
                          int64_t now);
void topics_set_use(struct topics *topics, struct topic *topic, enum topic_use use, int64_t now);
