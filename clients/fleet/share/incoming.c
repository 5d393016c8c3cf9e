#include "incoming.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "clients/fleet/wire/documents.h"
#include "clients/fleet/wire/work.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "publish.h"

#define CHALLENGES_MAX 200
#define ORDER_VALID_MS 60000

static void put_new(json_t **object, const char *name, json_t *value) {
    if (!*object)
        *object = json_object();
    json_object_set_new(*object, name, value);
}

static void forget_older(json_t *times, int64_t time) {
    const char *id;
    json_t *came_at;
    void *spare;
    json_object_foreach_safe (times, spare, id, came_at)
        if (json_integer_value(came_at) < time)
            json_object_del(times, id);
}

void incoming_tidy(struct share *share) {
    forget_older(share->challenges, share->io.now() - MANIFEST_INTERVAL_MS);
    forget_older(share->orders, share->io.now() - ORDER_VALID_MS);
}

/* The agent gets the very text that the reviewer signed. If this daemon makes the same of the
 * comments, it is given those, so that its history has them too. */
static void keep_comments(struct share *share, json_t *params, const json_t *statement) {
    json_auto_t *parts = work_reply_in_parts(statement);
    if (!parts)
        return;
    json_t *trial = json_copy(params);
    json_object_update_new(trial, json_pack("{sO sb}", "answer", parts, "dryRun", true));
    json_auto_t *result = share->io.call_new(&share->io, "item.answer", trial, NULL);
    if (planlatch_text_equal(fields_peek(json_object_get(result, "answer"), "reply"),
                             fields_peek(json_object_get(params, "answer"), "reply")))
        json_object_set(params, "answer", parts);
}

/* The daemon has the last word: it compares the offer's digest and nonce as it stores the answer.
 * The reviewers hear of the result as of any other ending. */
static bool apply_answer(struct share *share, json_t *statement, const struct hash *signer,
                         const struct topic *topic, struct planlatch_error *error) {
    if (planlatch_time_now() - record_ended_at(statement) > WIRE_KEPT_MS)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                              "by the clock of %s it is more than a day old", share->address.name);
    const char *method, *reviewer = fields_peek(statement, "reviewer").data;
    json_t *params = statement_import(statement, topic->offer, &method);
    keep_comments(share, params, statement);
    fields_put_new(params, "by",
                   json_pack("{so* ss}", "name",
                             json_sprintf("%s (key %.*s)", reviewer ? reviewer : "a reviewer",
                                          KEY_SHOWN, signer->hex),
                             "receipt", receipt_of(statement, signer).text));
    json_auto_t *result = share->io.call_new(&share->io, method, params, error);
    return result || fleet_error_may_pass(error);
}

static void take_answer(struct share *share, const struct wire_document *document,
                        json_t *statement) {
    struct planlatch_error error;
    struct hash key;
    if (!hash_parse(fields_peek(statement, "key"), &key)) {
        complain("skipped an answer that names no item");
        return;
    }
    put_new(&share->answers, document->topic, json_string(key.hex));
    const struct topic *topic = topics_find(&share->topics, TOPIC_OFFER, &key);
    planlatch_fail(&error, PLANLATCH_ERROR_NOT_FOUND, "%s no longer knows of this asking",
                   share->address.name);
    if (topic ? apply_answer(share, statement, &document->signer, topic, &error)
              : publish_old_ending(share, &key, fields_peek(statement, "requestId").data))
        return;
    complain("refused an answer: %s", error.message);
    publish_refusal_new(share, &key,
                        json_pack("{ss so*}", "receipt",
                                  receipt_of(statement, &document->signer).text, "reason",
                                  json_string(error.message)));
}

/* An order names the last document that its reviewer had read, which dates it by this machine's own
 * clock. The daemon holds a stop to its `turnId`. With none, only the session's `since` and this
 * run's memory can keep the order from being used again. */
static bool is_current(const struct share *share, const json_t *order) {
    int64_t seen = fields_peek_integer(order, "seen");
    if (seen / PUBLISH_SERIALS_PER_MS < share->io.now() - ORDER_VALID_MS)
        return false;
    const char *ref = record_session_ref(order);
    const json_t *session = ref ? json_object_get(share->io.feed->sessions, ref) : NULL;
    if (fields_is_true(order, "stop") && fields_peek(order, "turnId").data)
        return true;
    return share->first_serial && seen >= share->first_serial &&
           json_equal(json_object_get(order, "since"), json_object_get(session, "since"));
}

static void take_order(struct share *share, const char *id, const json_t *order) {
    if (json_object_get(share->orders, id))
        return;
    struct planlatch_error error = {PLANLATCH_ERROR_CONFLICT, "it came too late"};
    const char *method = fields_is_true(order, "stop") ? "session.stop" : "session.reopen";
    json_auto_t *result =
        is_current(share, order)
            ? share->io.call_new(&share->io, method, record_session_target(order), &error)
            : NULL;
    put_new(&share->orders, id, json_integer(share->io.now()));
    if (!result)
        complain("refused a reviewer's %s: %s", method, error.message);
}

static void take_requests(struct share *share, const json_t *requests) {
    const char *name;
    json_t *value;
    struct hash key;
    if (hash_parse(fields_peek(requests, "challenge"), &key) &&
        json_object_size(share->challenges) < CHALLENGES_MAX) {
        put_new(&share->challenges, key.hex, json_integer(share->io.now()));
        publish_manifest_within(share, 0);
    }
    json_object_foreach (json_object_get(requests, "wants"), name, value) {
        if (!hash_parse(planlatch_text_of(name), &key))
            continue;
        const struct topic *topic = topics_find(&share->topics, TOPIC_OFFER, &key);
        if (topic)
            publish_offer_again(share, topic);
        else
            publish_old_ending(share, &key, json_string_value(value));
    }
    json_object_foreach (json_object_get(requests, "diffs"), name, value)
        if (hash_parse(planlatch_text_of(name), &key))
            publish_diff(share, &key);
    json_object_foreach (json_object_get(requests, "orders"), name, value)
        take_order(share, name, value);
}

static bool is_trusted(const struct share *share, const struct hash *signer) {
    for (size_t i = 0; i < json_array_size(share->trusted); i++)
        if (planlatch_text_is(planlatch_text_of_json(json_array_get(share->trusted, i)),
                              signer->hex))
            return true;
    return false;
}

void incoming_take(struct share *share, const struct wire_document *document) {
    json_t *statement = json_object_get(document->body, "statement");
    if (!document->body)
        json_object_del(share->answers, document->topic);
    else if (!is_trusted(share, &document->signer))
        complain("skipped a message from the key %s, which is not trusted", document->signer.hex);
    else if (statement)
        take_answer(share, document, statement);
    else if (document->age_ms < MANIFEST_INTERVAL_MS)
        take_requests(share, document->body);
}
