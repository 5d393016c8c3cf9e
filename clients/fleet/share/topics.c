#include "topics.h"

#include "clients/base/daemon/record.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <utlist.h>

#define PASSING_KEPT 32

static void empty(struct topic *topic) {
    json_decref(TAKE(topic->offer));
    json_decref(TAKE(topic->work));
}

void topics_deinit(struct topics *topics) {
    struct topic *topic, *next;
    DL_FOREACH_SAFE (topics->list, topic, next) {
        empty(topic);
        free(topic);
    }
}

struct topic *topics_find_item(const struct topics *topics, const char *request_id) {
    struct topic *latest = NULL;
    for (struct topic *topic = topics->list; topic; topic = topic->next)
        if (topic->offer && strcmp(record_id(topic->offer), request_id) == 0)
            latest = topic;
    return latest;
}

struct topic *topics_find(const struct topics *topics, enum topic_use use, const struct hash *key) {
    struct topic *topic = topics->counts[use] ? topics->list : NULL;
    while (topic && (topic->use != use || (key && strcmp(topic->key.hex, key->hex) != 0)))
        topic = topic->next;
    return topic;
}

void topics_set_use(struct topics *topics, struct topic *topic, enum topic_use use, int64_t now) {
    if (use == TOPIC_ERASED)
        empty(topic);
    topic->since = now;
    if (use == topic->use)
        return;
    DL_DELETE(topics->list, topic);
    DL_APPEND(topics->list, topic);
    topics->counts[topic->use]--;
    topics->counts[use]++;
    topic->use = use;
}

struct topic *topics_take(struct topics *topics, enum topic_use use, const struct hash *key,
                          int64_t now) {
    bool has_many_passing = topics->counts[TOPIC_PASSING] > PASSING_KEPT;
    struct topic *topic =
        topics_find(topics, has_many_passing ? TOPIC_PASSING : TOPIC_ERASED, NULL);
    if (!topic) {
        topic = alloc_zeroed(1, sizeof *topic);
        snprintf(topic->name, sizeof topic->name, "%zu", ++topics->count);
        DL_APPEND(topics->list, topic);
        topics->counts[TOPIC_ERASED]++;
    }
    topics_set_use(topics, topic, TOPIC_ERASED, now);
    topics_set_use(topics, topic, use, now);
    topic->key = key ? *key : (struct hash){0};
    return topic;
}
