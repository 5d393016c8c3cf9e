#include "publish.h"

#include "clients/base/daemon/record.h"
#include "clients/fleet/wire/documents.h"
#include "clients/fleet/wire/work.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <utlist.h>

#define MANIFEST_RETRY_MS 250
#define PASSING_MS 5000 /* a reviewer that misses an ending can ask for it */

/* The steady clock makes the serials of one boot rise from run to run, with nothing stored. */
static void publish_new(struct share *share, const char *topic, json_t *document) {
    int64_t by_clock = share->io.now() * PUBLISH_SERIALS_PER_MS;
    share->serial = by_clock > share->serial ? by_clock : share->serial + 1;
    share->first_serial = share->first_serial ? share->first_serial : share->serial;
    fields_put_new(document, "serial", json_integer(share->serial));
    share->io.publish_new(&share->io, &share->address, topic, document);
}

static bool is_publishing(struct share *share, const char *topic) {
    return share->io.is_publishing(&share->io, &share->address, topic);
}

static struct topic *take_topic(struct share *share, enum topic_use use, const struct hash *key) {
    return topics_take(&share->topics, use, key, share->io.now());
}

static void erase(struct share *share, struct topic *topic) {
    share->io.publish_new(&share->io, &share->address, topic->name, NULL);
    topics_set_use(&share->topics, topic, TOPIC_ERASED, share->io.now());
}

static void publish_manifest(struct share *share) {
    const struct feed *feed = share->io.feed;
    bool is_away = !feed->online;
    /* An incomplete list would withdraw items, and saying "away" over and over would keep them in
     * the reviewers' inboxes for ever. */
    if (!feed->was_online || (is_away ? share->has_said_away : share->may_have_missed))
        return;
    share->has_said_away = is_away;
    json_t *keys = json_array(), *prompts = json_array();
    for (const struct topic *topic = share->topics.list; topic; topic = topic->next) {
        if (topic->use == TOPIC_OFFER)
            json_array_append_new(keys, json_string(topic->key.hex));
        else if (topic->use == TOPIC_PROMPT)
            json_array_append_new(prompts, json_integer(topic->prompt_id));
    }
    publish_new(share, WIRE_MANIFEST_TOPIC,
                json_pack("{so so so sO* sb}", "keys", keys, "prompts", prompts, "sessions",
                          sessions_export(is_away ? NULL : feed->sessions), "challenges",
                          share->challenges, "away", is_away));
}

void publish_manifest_within(struct share *share, int64_t ms) {
    if (share->manifest_due_at > share->io.now() + ms)
        share->manifest_due_at = share->io.now() + ms;
    share->io.tick_within(&share->io, ms);
}

static void publish_manifest_if_due(struct share *share) {
    int64_t now = share->io.now();
    if (now >= share->manifest_due_at) {
        /* A newer one would go to the back of the queue, which a slow link might never reach. */
        bool is_queued = is_publishing(share, WIRE_MANIFEST_TOPIC);
        share->manifest_due_at = now + (is_queued ? MANIFEST_RETRY_MS : MANIFEST_INTERVAL_MS);
        if (!is_queued && share->io.is_caught_up(&share->io))
            publish_manifest(share);
    }
    share->io.tick_within(&share->io, share->manifest_due_at - now);
}

static json_t *get(struct share *share, const char *method, const char *id,
                   struct planlatch_error *error) {
    return share->io.call_new(&share->io, method, json_pack("{ss}", "requestId", id), error);
}

static json_t *load_item(struct share *share, const char *id, struct planlatch_error *error) {
    json_auto_t *record = get(share, "item.get", id, error);
    if (!record_machine(record).data)
        return TAKE(record);
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "it is another machine's");
    return NULL;
}

static struct hash key_of(const struct share *share, const json_t *record) {
    json_auto_t *offer = offer_of(record);
    return offer_key(&share->address, offer);
}

static void end_offer(struct share *share, struct topic *topic) {
    struct topic *diff = topics_find(&share->topics, TOPIC_DIFF, &topic->key);
    if (diff)
        erase(share, diff);
    topics_set_use(&share->topics, topic, TOPIC_PASSING, share->io.now());
}

static void publish_ending(struct share *share, struct topic *topic, const json_t *record) {
    end_offer(share, topic);
    publish_new(share, topic->name,
                json_pack("{ss so}", "key", topic->key.hex, "ending", ending_of(record)));
}

/* What crosses of a turn's work; NULL if it has none. */
static json_t *load_work(struct share *share, const json_t *turn, bool with_patches) {
    json_t *about = json_object_get(turn, "work");
    if (!json_object_get(about, "digest"))
        return json_incref(about);
    struct planlatch_error error;
    json_auto_t *work = get(share, "work.get", record_id(turn), &error);
    if (!work)
        return json_pack("{so*}", "whyNoDiff", json_string(error.message));
    const char *plan_id = fields_peek(turn, "planRequestId").data;
    json_auto_t *plan = plan_id ? load_item(share, plan_id, NULL) : NULL;
    return work_export(work, turn,
                       plan ? json_pack("{ss sb}", "key", key_of(share, plan).hex, "edited",
                                        fields_peek(plan, "editedPlan").data != NULL)
                            : NULL,
                       with_patches);
}

static void offer_whole(struct share *share, const json_t *record) {
    json_auto_t *offer = offer_of(record);
    struct hash key = offer_key(&share->address, offer);
    struct topic *topic = topics_find_item(&share->topics, record_id(record));
    if (topic && (topic->use != TOPIC_OFFER || strcmp(topic->key.hex, key.hex) != 0))
        end_offer(share, TAKE(topic));
    if (!topic) {
        topic = take_topic(share, TOPIC_OFFER, &key);
        topic->offer = record_without_texts(offer);
    }
    json_keep(&topic->work, json_object_get(record, "work"));
    publish_new(share, topic->name,
                json_pack("{sO so*}", "offer", offer, "work", load_work(share, record, false)));
}

static void load_and_offer(struct share *share, const char *id) {
    struct planlatch_error error;
    json_auto_t *record = load_item(share, id, &error);
    if (record_state(record) == PLANLATCH_STATE_PENDING)
        offer_whole(share, record);
    share->may_have_missed |= !record && fleet_error_may_pass(&error);
}

void publish_offer_again(struct share *share, const struct topic *topic) {
    if (!is_publishing(share, topic->name))
        load_and_offer(share, record_id(topic->offer));
}

void publish_diff(struct share *share, const struct hash *key) {
    const struct topic *offered = topics_find(&share->topics, TOPIC_OFFER, key);
    const struct topic *topic = topics_find(&share->topics, TOPIC_DIFF, key);
    if (!offered || (topic && is_publishing(share, topic->name)))
        return;
    json_t *work =
        load_work(share, json_object_get(share->io.feed->pending, record_id(offered->offer)), true);
    if (work)
        publish_new(share, (topic ? topic : take_topic(share, TOPIC_DIFF, key))->name,
                    json_pack("{ss so}", "key", key->hex, "diff", work));
}

void publish_refusal_new(struct share *share, const struct hash *key, json_t *refusal) {
    publish_new(share, take_topic(share, TOPIC_PASSING, key)->name,
                json_pack("{ss so}", "key", key->hex, "refusal", refusal));
}

bool publish_old_ending(struct share *share, const struct hash *key, const char *request_id) {
    struct planlatch_error error = {0};
    json_auto_t *record = request_id ? load_item(share, request_id, &error) : NULL;
    if (!record)
        return fleet_error_may_pass(&error); /* the reviewer asks again */
    if (strcmp(key_of(share, record).hex, key->hex) != 0)
        return false;
    if (record_state(record) != PLANLATCH_STATE_PENDING)
        publish_ending(share, take_topic(share, TOPIC_PASSING, key), record);
    return true;
}

/* An agent may say what came of a reviewer's answer after the item has lost its topic. */
static void publish_late_news(struct share *share, const json_t *brief) {
    if (!json_object_get(json_object_get(brief, "answeredBy"), "receipt"))
        return;
    json_auto_t *record = load_item(share, record_id(brief), NULL);
    struct hash key = key_of(share, record);
    if (record)
        publish_ending(share, take_topic(share, TOPIC_PASSING, &key), record);
}

static bool is_same_asking(const struct topic *topic, const json_t *record) {
    return topic &&
           planlatch_text_equal(fields_peek(topic->offer, "nonce"), fields_peek(record, "nonce"));
}

static bool is_on_offer(const struct topic *topic, const json_t *record) {
    const json_t *work = json_object_get(record, "work");
    return is_same_asking(topic, record) && topic->use == TOPIC_OFFER &&
           (!work || json_equal(work, topic->work));
}

void publish_item(struct share *share, const json_t *record) {
    struct topic *topic = topics_find_item(&share->topics, record_id(record));
    if (record_state(record) != PLANLATCH_STATE_PENDING) {
        if (is_same_asking(topic, record))
            publish_ending(share, topic, record);
        else if (topic)
            end_offer(share, topic);
        else
            publish_late_news(share, record);
    } else if (is_on_offer(topic, record)) {
        return;
    } else if (kind_of(record) != KIND_PLAN || json_object_get(record, "planContent")) {
        offer_whole(share, record);
    } else {
        load_and_offer(share, record_id(record));
    }
}

void publish_deletion(struct share *share, const char *request_id) {
    struct topic *topic = topics_find_item(&share->topics, request_id);
    if (topic)
        publish_ending(share, topic, NULL);
}

void publish_prompt(struct share *share, const json_t *record) {
    struct topic *topic;
    DL_FOREACH (share->topics.list, topic)
        if (topic->use == TOPIC_PROMPT && topic->prompt_id == record_prompt_id(record))
            return;
    if (record_machine(record).data)
        return;
    if (share->topics.counts[TOPIC_PROMPT] == MANIFEST_PROMPTS_MAX)
        erase(share, topics_find(&share->topics, TOPIC_PROMPT, NULL));
    topic = take_topic(share, TOPIC_PROMPT, NULL);
    topic->prompt_id = record_prompt_id(record);
    publish_new(share, topic->name, json_pack("{so}", "prompt", prompt_export(record)));
}

void publish_unseen_prompts(struct share *share) {
    json_auto_t *page = share->io.call_new(&share->io, "prompt.list",
                                           json_pack("{si}", "limit", MANIFEST_PROMPTS_MAX), NULL);
    const json_t *records = json_object_get(page, "outcomes");
    int64_t seen = fields_peek_integer(page, "seenThrough");
    int64_t oldest = planlatch_time_now() - WIRE_KEPT_MS;
    for (size_t i = json_array_size(records); i-- > 0;) {
        const json_t *record = json_array_get(records, i);
        if (record_prompt_id(record) > seen && record_created_at(record) > oldest)
            publish_prompt(share, record);
    }
}

/* The daemon does not say which prompts were deleted. */
void publish_prompt_deletions(struct share *share) {
    struct topic *topic, *next;
    DL_FOREACH_SAFE (share->topics.list, topic, next) {
        if (topic->use != TOPIC_PROMPT)
            continue;
        struct planlatch_error error;
        json_auto_t *record =
            share->io.call_new(&share->io, "prompt.get",
                               json_pack("{sI}", "id", (json_int_t)topic->prompt_id), &error);
        if (!record && error.code == PLANLATCH_ERROR_NOT_FOUND)
            erase(share, topic);
    }
}

/* A reviewer erases its answer once it has heard what came of that. Until then the ending stays,
 * since this machine may be gone when the reviewer is back. */
static bool is_awaited(const struct share *share, const struct topic *topic) {
    const char *name;
    json_t *key;
    json_object_foreach (share->answers, name, key)
        if (strcmp(json_string_value(key), topic->key.hex) == 0)
            return true;
    return false;
}

static bool has_passed(struct share *share, const struct topic *topic) {
    int64_t age = share->io.now() - topic->since;
    if (topic->use == TOPIC_PROMPT)
        return age > WIRE_KEPT_MS;
    return topic->use == TOPIC_PASSING && age >= PASSING_MS && !is_awaited(share, topic) &&
           !is_publishing(share, topic->name);
}

void publish_what_is_due(struct share *share) {
    struct topic *topic, *next;
    DL_FOREACH_SAFE (share->topics.list, topic, next)
        if (has_passed(share, topic))
            erase(share, topic);
    publish_manifest_if_due(share);
}

void publish_last_words(struct share *share) {
    struct topic *topic, *next;
    DL_FOREACH_SAFE (share->topics.list, topic, next)
        if (topic->use == TOPIC_PASSING && !is_awaited(share, topic))
            erase(share, topic);
    publish_manifest(share);
}
