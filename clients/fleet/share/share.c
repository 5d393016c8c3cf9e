#include "share.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "clients/base/services/service_status.h"
#include "clients/fleet/wire/documents.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define MANIFEST_DELAY_MS 250
#define PROMPTS_KEPT 64
#define SIGNER_SHOWN 8

static void publish_new(struct share *share, const char *topic, json_t *document) {
    fields_put_new(document, "machine", json_string(share->name));
    fields_put_new(document, "home", json_string(share->io.home.hex));
    share->io.publish_new(&share->io, share->name, topic, document);
}

static void publish_manifest(struct share *share) {
    const struct feed *feed = share->io.feed;
    bool is_away = !feed->online;
    /* An incomplete list would withdraw items, and saying "away" over and over would keep them in
     * the reviewers' inboxes for ever. */
    if (!feed->was_online || (is_away ? share->has_said_away : share->may_have_missed))
        return;
    share->has_said_away = is_away;
    json_t *keys = json_array();
    for (const struct item_topic *topic = share->topics.list; topic; topic = topic->next)
        if (!topic->has_ended)
            json_array_append_new(keys, json_string(topic->key.hex));
    publish_new(share, "manifest",
                json_pack("{so so sO sb}", "keys", keys, "sessions",
                          sessions_export(feed->sessions), "trusted", share->trusted, "away",
                          is_away));
}

static void publish_manifest_within(struct share *share, int64_t ms) {
    if (share->manifest_due_at > share->io.now() + ms)
        share->manifest_due_at = share->io.now() + ms;
    share->io.tick_within(&share->io, ms);
}

static void publish_manifest_if_due(struct share *share) {
    int64_t now = share->io.now();
    if (now >= share->manifest_due_at) {
        /* A newer one would go to the back of the queue, and on a slow link might never leave it.
         */
        bool is_queued = share->io.is_publishing(&share->io, share->name, "manifest");
        share->manifest_due_at = now + (is_queued ? MANIFEST_DELAY_MS : MANIFEST_INTERVAL_MS);
        if (!is_queued && share->io.is_caught_up(&share->io))
            publish_manifest(share);
    }
    share->io.tick_within(&share->io, share->manifest_due_at - now);
}

static json_t *load_item(struct share *share, const char *id, struct planlatch_error *error) {
    json_auto_t *record =
        share->io.call_new(&share->io, "item.get", json_pack("{ss}", "requestId", id), error);
    if (!record_machine(record).data)
        return TAKE(record);
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "it is another machine's");
    return NULL;
}

static void publish_ending(struct share *share, struct item_topic *topic, const json_t *record) {
    item_topics_end(&share->topics, topic);
    publish_new(share, topic->name,
                json_pack("{ss so}", "key", topic->key.hex, "ending", ending_of(record)));
}

static void offer_whole(struct share *share, const json_t *record) {
    json_auto_t *offer = offer_of(record);
    struct hash key = offer_key(share->name, offer);
    struct item_topic *topic = item_topics_find(&share->topics, record_id(record));
    if (topic && (topic->has_ended || strcmp(topic->key.hex, key.hex) != 0))
        item_topics_end(&share->topics, TAKE(topic));
    if (!topic)
        topic = item_topics_take_new(&share->topics, &key, record_without_texts(offer));
    publish_new(share, topic->name, json_pack("{sO}", "offer", offer));
}

static void load_and_offer(struct share *share, const char *id) {
    struct planlatch_error error;
    json_auto_t *record = load_item(share, id, &error);
    if (record_state(record) == PLANLATCH_STATE_PENDING)
        offer_whole(share, record);
    share->may_have_missed |= !record && fleet_error_may_pass(&error);
}

static void publish_reply_new(struct share *share, const struct hash *key, const char *member,
                              json_t *reply) {
    struct item_topic *topic = item_topics_take_new(&share->topics, key, NULL);
    item_topics_end(&share->topics, topic);
    publish_new(share, topic->name, json_pack("{ss so}", "key", key->hex, member, reply));
}

/* An agent may say that it could not use a reviewer's answer after the item has lost its topic. */
static void publish_late_failure(struct share *share, const json_t *brief) {
    if (!json_is_false(json_object_get(brief, "applied")) ||
        !json_object_get(json_object_get(brief, "answeredBy"), "receipt"))
        return;
    json_auto_t *record = load_item(share, record_id(brief), NULL);
    json_auto_t *offer = offer_of(record);
    struct hash key = offer_key(share->name, offer);
    if (record)
        publish_reply_new(share, &key, "ending", ending_of(record));
}

static bool is_same_asking(const struct item_topic *topic, const json_t *record) {
    return topic &&
           planlatch_text_equal(fields_peek(topic->offer, "nonce"), fields_peek(record, "nonce"));
}

static void follow_item(struct share *share, const json_t *record) {
    struct item_topic *topic = item_topics_find(&share->topics, record_id(record));
    if (record_state(record) != PLANLATCH_STATE_PENDING) {
        if (is_same_asking(topic, record))
            publish_ending(share, topic, record);
        else if (topic)
            item_topics_end(&share->topics, topic);
        else
            publish_late_failure(share, record);
    } else if (is_same_asking(topic, record) && !topic->has_ended) {
        return;
    } else if (kind_of(record) != KIND_PLAN || json_object_get(record, "planContent")) {
        offer_whole(share, record);
    } else {
        load_and_offer(share, record_id(record));
    }
}

static void offer_prompt(struct share *share, const json_t *record) {
    AUTO_FREE char *topic =
        alloc_format("prompt-%d", (int)(record_prompt_id(record) % PROMPTS_KEPT));
    if (!record_machine(record).data)
        publish_new(share, topic, json_pack("{so}", "prompt", prompt_export(record)));
}

static void offer_unseen_prompts(struct share *share) {
    json_auto_t *page = share->io.call_new(&share->io, "prompt.list",
                                           json_pack("{si}", "limit", PROMPTS_KEPT), NULL);
    const json_t *records = json_object_get(page, "outcomes");
    int64_t seen = json_integer_value(json_object_get(page, "seenThrough"));
    int64_t oldest = planlatch_time_now() - WIRE_KEPT_MS;
    for (size_t i = json_array_size(records); i-- > 0;) {
        const json_t *record = json_array_get(records, i);
        if (record_prompt_id(record) > seen && record_created_at(record) > oldest)
            offer_prompt(share, record);
    }
}

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct share *share = context;
    const json_t *params = json_object_get(notification, "params"), *id;
    size_t i;
    if (record_machine(params).data)
        return;
    if (event == FEED_ONLINE)
        offer_unseen_prompts(share);
    else if (record_state(params) && *record_id(params))
        follow_item(share, params);
    else if (fields_is(notification, "method", "prompt.outcome"))
        offer_prompt(share, params);
    json_array_foreach (json_object_get(params, "requestIds"), i, id) {
        struct item_topic *deleted = item_topics_find(&share->topics, json_string_value(id));
        if (deleted)
            publish_ending(share, deleted, NULL);
    }
    publish_manifest_within(share, MANIFEST_DELAY_MS);
}

/* For an asking that no longer waits. Gives false if this daemon knows of no such one. */
static bool publish_old_ending(struct share *share, const struct hash *key, const char *id) {
    struct planlatch_error error = {0};
    json_auto_t *record = id ? load_item(share, id, &error) : NULL;
    if (!record)
        return fleet_error_may_pass(&error); /* the reviewer asks again */
    json_auto_t *offer = offer_of(record);
    if (strcmp(offer_key(share->name, offer).hex, key->hex) != 0)
        return false;
    if (record_state(record) != PLANLATCH_STATE_PENDING)
        publish_reply_new(share, key, "ending", ending_of(record));
    return true;
}

static bool is_trusted(const struct share *share, const json_t *signer) {
    for (size_t i = 0; i < json_array_size(share->trusted); i++)
        if (json_equal(json_array_get(share->trusted, i), signer))
            return true;
    return false;
}

static bool check_signed(const struct share *share, const json_t *document,
                         struct planlatch_error *error) {
    const json_t *statement = json_object_get(document, "statement");
    if (!keys_verify(document))
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED, "its signature is wrong");
    if (!is_trusted(share, json_object_get(document, "signer")))
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED, "%s does not trust the key %s",
                              share->name, fields_peek(document, "signer").data);
    if (planlatch_time_now() - record_ended_at(statement) > WIRE_KEPT_MS)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                              "by the clock of %s it is more than a day old", share->name);
    return true;
}

/* The daemon has the last word: it compares the offer's digest and nonce as it stores the answer.
 * The reviewers hear of the result as of any other ending. */
static bool apply_answer(struct share *share, json_t *document, const struct item_topic *topic,
                         struct planlatch_error *error) {
    if (!check_signed(share, document, error))
        return false;
    const json_t *statement = json_object_get(document, "statement");
    const char *method, *reviewer = fields_peek(statement, "reviewer").data;
    json_t *params = statement_import(statement, topic->offer, &method);
    fields_put_new(params, "by",
                   json_pack("{so* ss}", "name",
                             json_sprintf("%s (key %.*s)", reviewer ? reviewer : "a reviewer",
                                          SIGNER_SHOWN, fields_peek(document, "signer").data),
                             "receipt", receipt_of(document).text));
    json_auto_t *result = share->io.call_new(&share->io, method, params, error);
    return result || fleet_error_may_pass(error);
}

static void take_answer(struct share *share, json_t *document) {
    const json_t *statement = json_object_get(document, "statement");
    struct planlatch_error error;
    struct hash key;
    if (!hash_parse(fields_peek(statement, "key"), &key)) {
        complain("skipped an answer that names no item");
        return;
    }
    const struct item_topic *topic = item_topics_find_waiting(&share->topics, &key);
    planlatch_fail(&error, PLANLATCH_ERROR_NOT_FOUND, "%s no longer knows of this asking",
                   share->name);
    if (topic ? apply_answer(share, document, topic, &error)
              : publish_old_ending(share, &key, fields_peek(statement, "requestId").data))
        return;
    complain("refused an answer: %s", error.message);
    publish_reply_new(share, &key, "refusal",
                      json_pack("{ss so*}", "receipt", receipt_of(document).text, "reason",
                                json_string(error.message)));
}

/* A reviewer lacks an offer, or an ending, that the server no longer has. */
static void take_wants(struct share *share, json_t *wants) {
    const char *hex;
    json_t *id;
    json_object_foreach (wants, hex, id) {
        struct hash key;
        if (!hash_parse(planlatch_text_of(hex), &key))
            continue;
        const struct item_topic *topic = item_topics_find_waiting(&share->topics, &key);
        if (!topic)
            publish_old_ending(share, &key, json_string_value(id));
        else if (!share->io.is_publishing(&share->io, share->name, topic->name))
            load_and_offer(share, record_id(topic->offer));
    }
}

static void on_document(void *context, const struct wire_document *document) {
    json_t *wants = json_object_get(document->body, "wants");
    if (!wants)
        take_answer(context, document->body);
    else if (document->age_ms < MANIFEST_INTERVAL_MS)
        take_wants(context, wants);
}

static void on_caught_up(void *context) {
    publish_manifest_within(context, 0);
}

static void offer_what_was_missed(struct share *share) {
    share->may_have_missed = false;
    const char *id;
    json_t *record;
    json_object_foreach (share->io.feed->pending, id, record)
        if (!record_machine(record).data && !share->may_have_missed)
            follow_item(share, record);
}

static void on_tick(void *context) {
    struct share *share = context;
    if (share->may_have_missed && share->io.feed->online)
        offer_what_was_missed(share);
    publish_manifest_if_due(share);
}

static void add_findings(void *context, json_t *findings) {
    const struct share *share = context;
    service_status_add(findings, NULL, "as %s; items on offer: %zu; trusted keys: %zu", share->name,
                       share->topics.count - share->topics.ended_count,
                       json_array_size(share->trusted));
}

/* The feed has stopped, so this manifest says "away". */
static void stop(void *context) {
    struct share *share = context;
    publish_manifest(share);
    item_topics_deinit(&share->topics);
}

const struct fleet_role share_role = {"share",      on_feed, NULL,         on_document,
                                      on_caught_up, on_tick, add_findings, stop};
