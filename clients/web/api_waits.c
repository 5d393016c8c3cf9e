#include "api_waits.h"

#include "clients/base/pane.h"
#include "clients/base/record.h"
#include "clients/view/ask_form.h"
#include "present.h"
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
    if (!record)
        return NULL;
    json_t *ask = present_ask(record);
    const json_t *picks = json_object_get(params, "picks");
    json_auto_t *answer = picks ? ask_form_answer(record, picks) : NULL;
    fields_put_new(ask, "hasThesePicks",
                   json_boolean(json_equal(answer, json_object_get(record, "answer"))));
    return ask;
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

static json_t *find_session(struct daemon_client *daemon, const json_t *ref) {
    json_auto_t *page = daemon_client_call_new(daemon, "session.list", NULL, NULL);
    size_t i;
    json_t *session;
    json_array_foreach (json_object_get(page, "sessions"), i, session)
        if (json_equal(json_object_get(session, "ref"), ref))
            return json_incref(session);
    return NULL;
}

/* The page names a record and never a pane, so it can reach only those that agents reported. */
static json_t *record_named(struct daemon_client *daemon, const json_t *params) {
    if (json_object_get(params, "ref"))
        return find_session(daemon, json_object_get(params, "ref"));
    if (json_object_get(params, "id"))
        return daemon_client_call_new(daemon, "prompt.get",
                                      json_pack("{sO}", "id", json_object_get(params, "id")), NULL);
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
