#include "share.h"

#include "clients/base/daemon/record.h"
#include "clients/base/services/service_status.h"
#include "incoming.h"
#include "proto/fields.h"
#include "publish.h"

#define MANIFEST_DELAY_MS 250

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct share *share = context;
    const json_t *params = json_object_get(notification, "params"), *id;
    size_t i;
    if (record_machine(params).data)
        return;
    if (event == FEED_ONLINE || fields_peek_integer(params, "prompts"))
        publish_prompt_deletions(share);
    if (event == FEED_ONLINE)
        publish_unseen_prompts(share);
    else if (record_state(params) && *record_id(params))
        publish_item(share, params);
    else if (fields_is(notification, "method", "prompt.outcome"))
        publish_prompt(share, params);
    json_array_foreach (json_object_get(params, "requestIds"), i, id)
        publish_deletion(share, json_string_value(id));
    publish_manifest_within(share, MANIFEST_DELAY_MS);
}

static void on_document(void *context, const struct wire_document *document) {
    incoming_take(context, document);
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
            publish_item(share, record);
}

static void on_tick(void *context) {
    struct share *share = context;
    if (share->may_have_missed && share->io.feed->online)
        offer_what_was_missed(share);
    publish_what_is_due(share);
    incoming_tidy(share);
}

static void add_findings(void *context, json_t *findings) {
    const struct share *share = context;
    service_status_add(findings, NULL, "as %s; items on offer: %zu; trusted keys: %zu",
                       share->address.name, share->topics.counts[TOPIC_OFFER],
                       json_array_size(share->trusted));
    service_status_add(findings, NULL, "this machine's key is %s", share->address.key.hex);
}

static void stop(void *context) {
    struct share *share = context;
    publish_last_words(share);
    topics_deinit(&share->topics);
    json_decref(share->challenges);
    json_decref(share->orders);
    json_decref(share->answers);
}

const struct fleet_role share_role = {"share",      on_feed, NULL,         on_document,
                                      on_caught_up, on_tick, add_findings, stop};
