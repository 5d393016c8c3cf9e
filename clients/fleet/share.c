/* `planlatch fleet share`: a UI that offers this daemon's items to reviewers, and carries out what
 * those whom it trusts have signed. */
#include "fleet.h"

#include "client.h"
#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "documents.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "slots.h"

#include <string.h>

#define MANIFEST_DELAY_MS 250
#define PROMPTS_KEPT 64
#define SIGNER_SHOWN 8

struct share {
    struct fleet_client client;
    const char *name;
    json_t *trusted;
    struct slots slots;
    uv_timer_t manifest_timer;
    bool has_left, has_said_away;
    bool may_have_missed; /* an item, because the daemon could not be asked for its text */
};

static void send_new(struct share *share, const char *topic, json_t *document) {
    fields_put_new(document, "machine", json_string(share->name));
    fields_put_new(document, "home", json_string(share->client.home.hex));
    server_link_send_new(&share->client.link, share->name, topic, document);
}

static void send_manifest(struct share *share) {
    const struct feed *feed = &share->client.feed;
    bool is_away = share->has_left || !feed->online;
    /* An incomplete list would withdraw items, and "away" over and over would keep them for ever.
     */
    if (!feed->was_online || (is_away ? share->has_said_away : share->may_have_missed))
        return;
    share->has_said_away = is_away;
    json_t *keys = json_array();
    for (const struct slot *slot = share->slots.waiting; slot; slot = slot->next)
        json_array_append_new(keys, json_string(slot->key.hex));
    send_new(share, "manifest",
             json_pack("{so so sO sb}", "keys", keys, "sessions", sessions_export(feed->sessions),
                       "trusted", share->trusted, "away", is_away));
}

static void on_manifest_due(uv_timer_t *timer) {
    struct share *share = timer->data;
    /* A newer one would go to the back of the queue, and on a slow link might never leave it. */
    if (server_link_is_sending(&share->client.link, share->name, "manifest"))
        uv_timer_start(timer, on_manifest_due, MANIFEST_DELAY_MS, MANIFEST_INTERVAL_MS);
    else if (share->client.link.is_caught_up)
        send_manifest(share);
}

static void send_manifest_within(struct share *share, uint64_t ms) {
    uv_timer_t *timer = &share->manifest_timer;
    if (!timer->data)
        uv_timer_init(&share->client.loop, timer);
    if (!timer->data || uv_timer_get_due_in(timer) > ms)
        uv_timer_start(timer, on_manifest_due, ms, MANIFEST_INTERVAL_MS);
    timer->data = share;
}

static json_t *load_item(struct share *share, const char *id, struct planlatch_error *error) {
    json_auto_t *record =
        feed_call_new(&share->client.feed, "item.get", json_pack("{ss}", "requestId", id), error);
    if (!record_machine(record).data)
        return TAKE(record);
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "it is another machine's");
    return NULL;
}

static void withdraw(struct share *share, struct slot *slot, const json_t *record) {
    slots_spend(&share->slots, slot);
    send_new(share, slot->topic,
             json_pack("{ss so}", "key", slot->key.hex, "ending", ending_of(record)));
}

static void offer_whole(struct share *share, const json_t *record) {
    json_auto_t *offer = offer_of(record);
    struct hash key = offer_key(share->name, offer);
    struct slot *slot = slots_find(&share->slots, record_id(record));
    if (slot && (slot->is_spent || strcmp(slot->key.hex, key.hex) != 0))
        slots_spend(&share->slots, TAKE(slot));
    if (!slot)
        slot = slots_take_new(&share->slots, &key, record_without_texts(offer));
    send_new(share, slot->topic, json_pack("{sO}", "offer", offer));
}

static void load_and_offer(struct share *share, const char *id) {
    struct planlatch_error error;
    json_auto_t *record = load_item(share, id, &error);
    if (record_state(record) == PLANLATCH_STATE_PENDING)
        offer_whole(share, record);
    share->may_have_missed |= !record && fleet_error_may_pass(&error);
}

static void reply_new(struct share *share, const struct hash *key, const char *member,
                      json_t *reply) {
    struct slot *slot = slots_take_new(&share->slots, key, NULL);
    slots_spend(&share->slots, slot);
    send_new(share, slot->topic, json_pack("{ss so}", "key", key->hex, member, reply));
}

/* An agent may say that it could not use a reviewer's answer after the item has lost its slot. */
static void tell_late_failure(struct share *share, const json_t *brief) {
    if (!json_is_false(json_object_get(brief, "applied")) ||
        !json_object_get(json_object_get(brief, "answeredBy"), "receipt"))
        return;
    json_auto_t *record = load_item(share, record_id(brief), NULL);
    json_auto_t *offer = offer_of(record);
    struct hash key = offer_key(share->name, offer);
    if (record)
        reply_new(share, &key, "ending", ending_of(record));
}

static bool is_same_asking(const struct slot *slot, const json_t *record) {
    return slot &&
           planlatch_text_equal(fields_peek(slot->offer, "nonce"), fields_peek(record, "nonce"));
}

static void follow_item(struct share *share, const json_t *record) {
    struct slot *slot = slots_find(&share->slots, record_id(record));
    if (record_state(record) != PLANLATCH_STATE_PENDING) {
        if (is_same_asking(slot, record))
            withdraw(share, slot, record);
        else if (slot)
            slots_spend(&share->slots, slot);
        else
            tell_late_failure(share, record);
    } else if (is_same_asking(slot, record) && !slot->is_spent) {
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
        send_new(share, topic, json_pack("{so}", "prompt", prompt_export(record)));
}

static void offer_unseen_prompts(struct share *share) {
    json_auto_t *page = feed_call_new(&share->client.feed, "prompt.list",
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
    if (record_machine(params).data || share->has_left)
        return;
    if (event == FEED_ONLINE)
        offer_unseen_prompts(share);
    else if (record_state(params) && *record_id(params))
        follow_item(share, params);
    else if (fields_is(notification, "method", "prompt.outcome"))
        offer_prompt(share, params);
    json_array_foreach (json_object_get(params, "requestIds"), i, id) {
        struct slot *deleted = slots_find(&share->slots, json_string_value(id));
        if (deleted)
            withdraw(share, deleted, NULL);
    }
    send_manifest_within(share, MANIFEST_DELAY_MS);
}

/* Says how an asking that no longer waits ended. Gives false if this daemon knows of no such one.
 */
static bool tell_ending(struct share *share, const struct hash *key, const char *id) {
    struct planlatch_error error = {0};
    json_auto_t *record = id ? load_item(share, id, &error) : NULL;
    if (!record)
        return fleet_error_may_pass(&error); /* the reviewer asks again */
    json_auto_t *offer = offer_of(record);
    if (strcmp(offer_key(share->name, offer).hex, key->hex) != 0)
        return false;
    if (record_state(record) != PLANLATCH_STATE_PENDING)
        reply_new(share, key, "ending", ending_of(record));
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
static bool carry_out(struct share *share, json_t *document, const struct slot *slot,
                      struct planlatch_error *error) {
    if (!check_signed(share, document, error))
        return false;
    const json_t *statement = json_object_get(document, "statement");
    const char *method, *reviewer = fields_peek(statement, "reviewer").data;
    json_t *params = statement_import(statement, slot->offer, &method);
    fields_put_new(params, "by",
                   json_pack("{so* ss}", "name",
                             json_sprintf("%s (key %.*s)", reviewer ? reviewer : "a reviewer",
                                          SIGNER_SHOWN, fields_peek(document, "signer").data),
                             "receipt", receipt_of(document).text));
    json_auto_t *result = feed_call_new(&share->client.feed, method, params, error);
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
    const struct slot *slot = slots_find_waiting(&share->slots, &key);
    planlatch_fail(&error, PLANLATCH_ERROR_NOT_FOUND, "%s no longer knows of this asking",
                   share->name);
    if (slot ? carry_out(share, document, slot, &error)
             : tell_ending(share, &key, fields_peek(statement, "requestId").data))
        return;
    complain("refused an answer: %s", error.message);
    reply_new(share, &key, "refusal",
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
        const struct slot *slot = slots_find_waiting(&share->slots, &key);
        if (!slot)
            tell_ending(share, &key, json_string_value(id));
        else if (!server_link_is_sending(&share->client.link, share->name, slot->topic))
            load_and_offer(share, record_id(slot->offer));
    }
}

static void on_document(void *context, const struct wire_document *document, int64_t age_ms) {
    json_t *wants = json_object_get(document->body, "wants");
    if (!wants)
        take_answer(context, document->body);
    else if (age_ms < MANIFEST_INTERVAL_MS)
        take_wants(context, wants);
}

static void on_caught_up(void *context) {
    send_manifest_within(context, 0);
}

static void on_tick(void *context) {
    struct share *share = context;
    if (!share->may_have_missed || !share->client.feed.online)
        return;
    share->may_have_missed = false;
    const char *id;
    json_t *record;
    json_object_foreach (share->client.feed.pending, id, record)
        if (!record_machine(record).data && !share->may_have_missed)
            follow_item(share, record);
}

static void add_findings(void *context, json_t *findings) {
    const struct share *share = context;
    fleet_status_add(findings, NULL, "as %s; items on offer: %zu; trusted keys: %zu", share->name,
                     share->slots.count - share->slots.spent_count,
                     json_array_size(share->trusted));
}

static bool take_leave(void *context) {
    struct share *share = context;
    if (!share->has_left) {
        share->has_left = true;
        send_manifest(share);
    }
    return !share->client.link.is_caught_up ||
           !server_link_is_sending(&share->client.link, share->name, "manifest");
}

int fleet_share(const char *socket, const struct fleet_server *server, json_t *trusted) {
    static const struct fleet_role role = {"share", on_feed,      on_document, on_caught_up,
                                           on_tick, add_findings, take_leave};
    struct share share = {.name = server->machine, .trusted = trusted};
    int status = fleet_client_run(&share.client, socket, server, &role, &share);
    slots_deinit(&share.slots);
    return status;
}
