#include "api_waits.h"

#include "clients/base/pane.h"
#include "clients/base/record.h"
#include "clients/view/ask_form.h"
#include "present.h"
#include "prompt_counter.h"
#include "proto/fields.h"
#include "proto/support/cleanup.h"

static json_t *get_item(struct daemon_client *daemon, const json_t *params,
                        struct planlatch_error *error) {
    return daemon_client_call_new(
        daemon, "item.get", json_pack("{sO*}", "requestId", json_object_get(params, "requestId")),
        error);
}

/* What is picked is a list of places in the form, so it means nothing for another item. */
static json_t *get_shown(struct daemon_client *daemon, const json_t *params, bool needs_digest,
                         bool takes_plan, struct planlatch_error *error) {
    json_auto_t *record = get_item(daemon, params, error);
    const json_t *digest = json_object_get(params, "digest");
    if (!record)
        return NULL;
    if ((takes_plan || kind_of(record) != KIND_PLAN) &&
        (digest ? json_equal(digest, json_object_get(record, "digest")) : !needs_digest))
        return TAKE(record);
    planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "this id names another item now");
    return NULL;
}

json_t *api_ask(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_shown(daemon, params, false, false, error);
    return record ? present_ask(record) : NULL;
}

static json_t *success_of_new(json_t *result) {
    json_auto_t *owned = result;
    return owned ? json_pack("{sb}", "success", fields_is_true(owned, "success")) : NULL;
}

json_t *api_ask_answer(struct daemon_client *daemon, json_t *params,
                       struct planlatch_error *error) {
    json_auto_t *record = get_shown(daemon, params, true, false, error);
    if (!record)
        return NULL;
    json_t *answer = record_target(record);
    fields_put_new(answer, "answer", ask_form_answer(record, json_object_get(params, "picks")));
    return success_of_new(daemon_client_call_new(daemon, "item.answer", answer, error));
}

json_t *api_ask_hand_back(struct daemon_client *daemon, json_t *params,
                          struct planlatch_error *error) {
    json_auto_t *record = get_shown(daemon, params, true, true, error);
    if (!record)
        return NULL;
    return success_of_new(
        daemon_client_call_new(daemon, "item.cancel", record_hand_back(record), error));
}

json_t *api_session_seen(struct daemon_client *daemon, json_t *params,
                         struct planlatch_error *error) {
    return daemon_client_call_new(daemon, "session.markSeen", record_seen_mark(params), error);
}

static json_t *find_in_new(json_t *page, const char *list, const char *key, const json_t *params) {
    json_auto_t *owned = page;
    size_t i;
    json_t *record;
    json_array_foreach (json_object_get(owned, list), i, record)
        if (json_equal(json_object_get(record, key), json_object_get(params, key)))
            return json_incref(record);
    return NULL;
}

/* The page names a record and never a pane, so it can reach only those that agents reported. */
static json_t *record_named(struct daemon_client *daemon, const json_t *params) {
    if (json_object_get(params, "ref"))
        return find_in_new(daemon_client_call_new(daemon, "session.list", NULL, NULL), "sessions",
                           "ref", params);
    if (json_object_get(params, "id"))
        return find_in_new(daemon_client_call_new(daemon, "prompt.list",
                                                  json_pack("{si}", "limit", PROMPT_COUNT_MAX),
                                                  NULL),
                           "outcomes", "id", params);
    return get_item(daemon, params, NULL);
}

json_t *api_jump(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = record_named(daemon, params);
    struct pane pane;
    if (pane_of(record, &pane) && pane_select(pane))
        return json_object();
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "tmux has no such pane any more");
    return NULL;
}
