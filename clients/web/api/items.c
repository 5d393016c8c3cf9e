#include "items.h"

#include "clients/base/daemon/record.h"
#include "clients/view/form/form.h"
#include "clients/view/form/moved_comments.h"
#include "clients/web/json/plan_text.h"
#include "clients/web/json/records.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* A `target` is {requestId, digest}, as the page names an item. Once an item is deleted, its id can
 * come back with other text. The digest is absent until the page has read the item. */
static json_t *get_by_id(struct daemon_client *daemon, const char *method, const json_t *target,
                         struct planlatch_error *error) {
    json_t *params = json_pack("{sO*}", "requestId", json_object_get(target, "requestId"));
    return daemon_client_call_new(daemon, method, params, error);
}

static json_t *get_item(struct daemon_client *daemon, const json_t *target,
                        struct planlatch_error *error) {
    json_auto_t *record = record_for_reading(get_by_id(daemon, "item.get", target, error));
    const json_t *digest = json_object_get(target, "digest");
    if (!record || !digest || json_equal(digest, json_object_get(record, "digest")))
        return TAKE(record);
    planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "another item has taken this item's id");
    return NULL;
}

json_t *api_item(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_item(daemon, params, error);
    if (!record)
        return NULL;
    json_t *item = item_json(record);
    const json_t *picks = json_object_get(params, "picks");
    if (picks)
        fields_put_new(
            item, "hasThesePicks",
            json_boolean(form_was_sent(record, picks, fields_is_true(picks, "accepts"))));
    return item;
}

struct baseline_reader {
    struct daemon_client *daemon;
    struct planlatch_error failure; /* the first, unless it was of a revision that has gone */
};

static json_t *get_for_baseline(void *context, const char *method, const char *id) {
    struct baseline_reader *reader = context;
    struct planlatch_error error = {0};
    json_t *result =
        daemon_client_call_new(reader->daemon, method, json_pack("{ss}", "requestId", id), &error);
    if (!result && error.code != PLANLATCH_ERROR_NOT_FOUND && !reader->failure.code)
        reader->failure = error;
    return result;
}

static json_t *text_of(struct daemon_client *daemon, const json_t *record) {
    struct baseline_reader reader = {.daemon = daemon};
    AUTO_BASELINE struct baseline baseline = baseline_find(record, get_for_baseline, &reader);
    json_t *text = plan_text_json(record, &baseline);
    if (reader.failure.code)
        fields_put_new(text, "previousProblem",
                       safe_block_json(planlatch_text_of(reader.failure.message)));
    return text;
}

json_t *api_draft_get(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *saved = get_by_id(daemon, "draft.get", params, error);
    if (!saved || !json_object_get(params, "digest"))
        return TAKE(saved);
    /* In this order: if the item is still the page's, the draft was that item's. */
    json_auto_t *record = get_item(daemon, params, error);
    return record ? TAKE(saved) : NULL;
}

json_t *api_open(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_item(daemon, params, error);
    if (!record)
        return NULL;
    /* It spares a phone a round trip. */
    bool with_draft = fields_is_true(params, "withDraft");
    json_auto_t *target = record_target(record);
    json_auto_t *saved = with_draft ? api_draft_get(daemon, target, error) : NULL;
    if (with_draft && !saved)
        return NULL;
    return json_pack("{so so sO*}", "item", item_json(record), "text", text_of(daemon, record),
                     "saved", saved);
}

json_t *api_compare(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_item(daemon, params, error);
    if (!record)
        return NULL;
    const json_t *edit = json_object_get(params, "editedPlan") ? params : record;
    return diff_json(fields_peek(record, "planContent"), fields_peek(edit, "editedPlan"));
}

json_t *api_get_shown(struct daemon_client *daemon, json_t *target, struct planlatch_error *error) {
    if (json_is_string(json_object_get(target, "digest")))
        return get_item(daemon, target, error);
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "digest is required");
    return NULL;
}

static json_t *success_of_new(json_t *result) {
    json_auto_t *owned = result;
    return owned ? json_pack("{sb}", "success", fields_is_true(owned, "success")) : NULL;
}

static json_t *send_picks(struct daemon_client *daemon, json_t *params, bool is_dry_run,
                          struct planlatch_error *error) {
    json_auto_t *record = api_get_shown(daemon, params, error);
    if (!record)
        return NULL;
    const json_t *picks = json_object_get(params, "picks");
    const json_t *accepts = json_object_get(picks, "accepts");
    json_auto_t *form = form_of(record, picks);
    if (!json_is_false(accepts) &&
        (!json_is_true(accepts) || form_first_empty(form) < form_part_count(form))) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the form is not filled in");
        return NULL;
    }
    json_t *answer = record_target(record);
    fields_put_new(answer, "answer", form_answer(record, picks, json_is_true(accepts)));
    fields_put_new(answer, "dryRun", is_dry_run ? json_true() : NULL);
    return daemon_client_call_new(daemon, "item.answer", answer, error);
}

json_t *api_answer(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    return success_of_new(send_picks(daemon, params, false, error));
}

json_t *api_whole_reply(struct daemon_client *daemon, json_t *params,
                        struct planlatch_error *error) {
    json_auto_t *result = send_picks(daemon, params, true, error);
    struct planlatch_text reply = fields_peek(json_object_get(result, "answer"), "reply");
    return result ? json_pack("{so}", "text", safe_block_json(reply)) : NULL;
}

json_t *api_hand_back(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = api_get_shown(daemon, params, error);
    if (!record)
        return NULL;
    return success_of_new(
        daemon_client_call_new(daemon, "item.cancel", record_hand_back(record), error));
}

/* `saved` is a result of draft.get, and `draft` takes the place of its draft. */
static json_t *save_draft(struct daemon_client *daemon, const json_t *record, const json_t *saved,
                          const json_t *draft, struct planlatch_error *error) {
    json_t *params = record_target(record);
    json_object_update_new(params, json_pack("{sO sO sO}", "base", json_object_get(saved, "draft"),
                                             "baseVersion", json_object_get(saved, "version"),
                                             "draft", draft));
    return daemon_client_call_new(daemon, "draft.save", params, error);
}

json_t *api_draft_move(struct daemon_client *daemon, json_t *params,
                       struct planlatch_error *error) {
    const json_t *from = json_object_get(params, "from"), *into = json_object_get(params, "into");
    json_auto_t *old_saved = get_by_id(daemon, "draft.get", from, error);
    json_auto_t *old_plan = old_saved ? get_item(daemon, from, error) : NULL;
    json_auto_t *new_saved = old_plan ? get_by_id(daemon, "draft.get", into, error) : NULL;
    json_auto_t *new_plan = new_saved ? get_item(daemon, into, error) : NULL;
    if (!new_plan)
        return NULL;
    json_auto_t *left = json_deep_copy(json_object_get(old_saved, "draft"));
    json_auto_t *joined = json_deep_copy(json_object_get(new_saved, "draft"));
    draft_move_to_revision(left, fields_peek(old_plan, "planContent"), joined,
                           fields_peek(new_plan, "planContent"));
    json_object_del(left, "feedback");
    json_object_del(left, "comments");
    json_auto_t *moved = save_draft(daemon, new_plan, new_saved, joined, error);
    return moved ? save_draft(daemon, old_plan, old_saved, left, error) : NULL;
}
