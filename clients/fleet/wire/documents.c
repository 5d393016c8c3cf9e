#include "documents.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define PROMPT_TEXT_BYTES_MAX 16384
#define SESSIONS_BYTES_MAX ((size_t)1 << 20)

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ORIGIN "agent", "sessionId", "instance", "subagentId", "cwd", "model", "repo", "branch"
#define ASKED                                                                                      \
    ORIGIN, "prompt", "kind", "summary", "planContent", "ask", "notice", "canHandBack",            \
        "priorMode", "priorModeNote", "actions", "actionNotes", "recommendedAction", "planConfig", \
        "sessionConfig", "canDefer", "canEdit", "canAutoApproveEdits"
#define SESSION                                                                                    \
    ORIGIN, "prompt", "state", "message", "since", "unseen", "activity", "activeAt", "outcome",    \
        "turnId", "canStop", "canReopen"
/* A blocked prompt's own text stays on its machine. */
#define PROMPT ORIGIN, "outcome", "hook", "detail"
#define PLAN_ANSWER "response", "comments", "editedPlan", "keepMode"

static json_t *pick(const json_t *from, const char *const *names) {
    json_t *picked = json_object();
    for (; *names; names++)
        fields_put_new(picked, *names, json_incref(json_object_get(from, *names)));
    return picked;
}

/* A reviewer knows the machine as one host. So that its sandboxes and the hosts that tunnel to it
 * cannot pass as one another's sessions there, their ids say where they are from. */
static json_t *pick_for_export(const json_t *record, const char *const *names) {
    json_t *exported = pick(record, names);
    if (fields_peek(record, "sessionId").length && !record_is_local(record)) {
        json_auto_t *parts =
            json_pack("[O? O? O]", json_object_get(record, "via"), json_object_get(record, "host"),
                      json_object_get(record, "sessionId"));
        AUTO_FREE char *id = alloc_check(json_dumps(parts, JSON_COMPACT));
        fields_put_new(exported, "sessionId", json_string(id));
    }
    fields_put_new(exported, "via", json_incref(json_object_get(record, "via")));
    return exported;
}

static json_t *pick_for_import(const json_t *from, const char *const *names, json_t *source) {
    json_t *params = pick(from, names), *imported = json_copy(source);
    fields_put_text(imported, "via", fields_peek(from, "via"));
    fields_put_text(imported, "createdAt", fields_peek(from, "createdAt"));
    fields_put_new(params, "imported", imported);
    fields_put_text(params, "host", fields_peek(source, "machine"));
    return params;
}

json_t *offer_of(const json_t *record) {
    json_t *offer =
        pick_for_export(record, NAMES(ASKED, "requestId", "digest", "nonce", "createdAt"));
    if (!fields_peek(offer, "planContent").length)
        json_object_del(offer, "planContent");
    return offer;
}

struct hash offer_key(const struct address *machine, json_t *offer) {
    return hash_of_new(
        json_pack("[s s s O]", "planlatch offer", machine->name, machine->key.hex, offer));
}

char *offer_local_id(const struct hash *key, int attempt) {
    struct hash id = hash_of_new(json_pack("[s s i]", "planlatch item", key->hex, attempt));
    return alloc_format("%.32s", id.hex);
}

json_t *offer_import(const json_t *offer, json_t *source, const struct hash *key, int attempt,
                     const char *warning) {
    json_t *params = pick_for_import(offer, NAMES(ASKED), source);
    json_t *imported = json_object_get(params, "imported");
    AUTO_FREE char *id = offer_local_id(key, attempt);
    fields_put_new(params, "requestId", json_string(id));
    fields_put_new(imported, "key", json_string(key->hex));
    fields_put_new(imported, "attempt", json_integer(attempt));
    fields_put_text(imported, "requestId", fields_peek(offer, "requestId"));
    const char *notice = fields_peek(offer, "notice").data;
    if (warning)
        fields_put_new(params, "notice",
                       json_sprintf("%s%s%s", warning, notice ? " " : "", notice ? notice : ""));
    return params;
}

json_t *ending_of(const json_t *record) {
    return pick(record, NAMES("kind", "state", "response", "answer", "answeredElsewhere",
                              "answeredBy", "handedBack", "delivered", "applied", "appliedReason",
                              "keepMode", "priorMode"));
}

json_t *ending_import(const json_t *ending, const char *machine) {
    json_t *params = json_object();
    for (const char *const *name = NAMES("response", "answer", "answeredElsewhere"); *name; name++)
        fields_put_new(params, "answeredElsewhere", json_incref(json_object_get(ending, *name)));
    const json_t *by = json_object_get(ending, "answeredBy");
    const char *name = fields_peek(by, "name").data;
    if (name)
        fields_put_new(params, "by",
                       json_pack("{so*}", "name",
                                 json_object_get(by, "receipt")
                                     ? json_string(name)
                                     : json_sprintf("%s on %s", name, machine)));
    return params;
}

json_t *sessions_export(json_t *by_ref) {
    json_auto_t *own = json_array();
    const char *ref;
    json_t *record, *exported = json_array();
    json_object_foreach (by_ref, ref, record)
        if (!record_machine(record).data)
            json_array_append(own, record);
    records_sort_sessions(own);
    size_t i, bytes = 0;
    json_array_foreach (own, i, record) {
        if (i == MANIFEST_SESSIONS_MAX || bytes > SESSIONS_BYTES_MAX)
            break;
        json_t *session = pick_for_export(record, NAMES(SESSION, "ref"));
        /* Its items make it wait in the reviewer's daemon too, for as long as they are there. */
        if (fields_peek_integer(record, "items"))
            fields_put_new(session, "state", json_string(session_state_name(SESSION_WORKING)));
        bytes += json_dumpb(session, NULL, 0, JSON_COMPACT);
        json_array_append_new(exported, session);
    }
    return exported;
}

json_t *session_import(const json_t *session, json_t *source) {
    json_t *params = pick_for_import(session, NAMES(SESSION), source);
    json_object_update_new(json_object_get(params, "imported"),
                           pick(session, NAMES("ref", "since")));
    fields_put_new(params, "untilHangup", json_true());
    return params;
}

json_t *prompt_export(const json_t *record) {
    json_t *prompt = pick_for_export(record, NAMES(PROMPT, "id", "createdAt"));
    for (const char *const *name = NAMES("hook", "detail"); *name; name++)
        fields_put_text(prompt, *name, text_cut(fields_peek(prompt, *name), PROMPT_TEXT_BYTES_MAX));
    return prompt;
}

json_t *prompt_import(const json_t *prompt, json_t *source) {
    json_t *params = pick_for_import(prompt, NAMES(PROMPT), source);
    struct hash event = hash_of_new(
        json_pack("[s O? O? O? O?]", "planlatch prompt", json_object_get(source, "name"),
                  json_object_get(source, "machineKey"), json_object_get(prompt, "id"),
                  json_object_get(prompt, "createdAt")));
    fields_put_new(params, "eventId", json_string(event.hex));
    return params;
}

json_t *statement_of(const json_t *record, const char *reviewer) {
    json_t *statement =
        pick(record, NAMES(PLAN_ANSWER, "answer", "generalFeedback", "handedBack", "completedAt"));
    json_object_update_new(
        statement, pick(json_object_get(record, "imported"), NAMES("key", "attempt", "requestId")));
    fields_put_new(statement, "reviewer", json_string(reviewer));
    if (json_object_get(record, "comments")) {
        /* The home daemon quotes the comments into the feedback itself. */
        json_t *response = json_copy(json_object_get(record, "response"));
        json_object_del(response, "feedback");
        fields_put_text(response, "feedback", fields_peek(record, "generalFeedback"));
        fields_put_new(statement, "response", response);
    }
    return statement;
}

json_t *statement_import(const json_t *statement, const json_t *offer, const char **method) {
    if (fields_is_true(statement, "handedBack")) {
        *method = "item.cancel";
        return record_hand_back(offer);
    }
    *method = "item.answer";
    /* As in a record, a plan's answer stands beside the statement's other members. */
    json_t *answer = kind_of(offer) == KIND_PLAN ? pick(statement, NAMES(PLAN_ANSWER))
                                                 : json_copy(json_object_get(statement, "answer"));
    /* A reply has its comments in it already. */
    if (record_is_turn(offer))
        json_object_del(answer, "comments");
    json_t *params = json_pack("{so* ss}", "answer", answer, "nonce", "");
    json_object_update_new(params, pick(offer, NAMES("requestId", "digest", "nonce")));
    return params;
}

struct receipt receipt_of(json_t *given, const struct hash *signer) {
    /* It stays the same if the reviewer signs it again under another name. */
    json_auto_t *statement = json_copy(given);
    json_object_del(statement, "reviewer");
    struct hash hash =
        hash_of_new(json_pack("[s O? s]", "planlatch receipt", statement, signer->hex));
    struct receipt receipt;
    snprintf(receipt.text, sizeof receipt.text, "%d-%.32s",
             (int)fields_peek_integer(statement, "attempt"), hash.hex);
    return receipt;
}
