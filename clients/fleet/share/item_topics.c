#include "item_topics.h"

#include "clients/base/daemon/record.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <utlist.h>

#define ENDINGS_KEPT 32

void item_topics_deinit(struct item_topics *topics) {
    struct item_topic *topic, *next;
    DL_FOREACH_SAFE (topics->list, topic, next) {
        json_decref(topic->offer);
        free(topic);
    }
}

struct item_topic *item_topics_find(const struct item_topics *topics, const char *request_id) {
    struct item_topic *latest = NULL;
    for (struct item_topic *topic = topics->list; topic; topic = topic->next)
        if (topic->offer && strcmp(record_id(topic->offer), request_id) == 0)
            latest = topic;
    return latest;
}

struct item_topic *item_topics_find_waiting(const struct item_topics *topics,
                                            const struct hash *key) {
    struct item_topic *topic = topics->list;
    while (topic && (topic->has_ended || strcmp(topic->key.hex, key->hex) != 0))
        topic = topic->next;
    return topic;
}

struct item_topic *item_topics_take_new(struct item_topics *topics, const struct hash *key,
                                        json_t *offer) {
    struct item_topic *topic;
    if (topics->ended_count > ENDINGS_KEPT) {
        DL_SEARCH_SCALAR(topics->list, topic, has_ended, true);
        DL_DELETE(topics->list, topic);
        topics->ended_count--;
        json_decref(topic->offer);
    } else {
        topic = alloc_zeroed(1, sizeof *topic);
        snprintf(topic->name, sizeof topic->name, "item-%zu", topics->count++);
    }
    topic->key = *key;
    topic->offer = offer;
    topic->has_ended = false;
    DL_APPEND(topics->list, topic);
    return topic;
}

void item_topics_end(struct item_topics *topics, struct item_topic *topic) {
    if (topic->has_ended)
        return;
    DL_DELETE(topics->list, topic);
    DL_APPEND(topics->list, topic);
    topic->has_ended = true;
    topics->ended_count++;
}
