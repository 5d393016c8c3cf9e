#include "items.h"

#include "clients/base/daemon/record.h"
#include "clients/view/form/form.h"
#include "clients/view/form/moved_comments.h"
#include "clients/web/json/plan_text.h"
#include "clients/web/json/records.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* An item as the page names it. Once an item is deleted, or in another store, its id can come back
 * with other text. `digest` is NULL until the page has read the item. */
struct target {
    json_t *id, *digest;
};

static struct target target_of(const json_t *params, const char *id, const char *digest) {
    return (struct target){json_object_get(params, id), json_object_get(params, digest)};
}

static json_t *get_by_id(struct daemon_client *daemon, const char *method, json_t *id,
                         struct planlatch_error *error) {
    return daemon_client_call_new(daemon, method, json_pack("{sO*}", "requestId", id), error);
}

/* For reading. A change carries the digest to the daemon, which checks it as it commits. */
static json_t *get_item(struct daemon_client *daemon, struct target target,
                        struct planlatch_error *error) {
    json_auto_t *record = record_for_reading(get_by_id(daemon, "item.get", target.id, error));
    if (!record || !target.digest || json_equal(target.digest, json_object_get(record, "digest")))
        return TAKE(record);
    planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "another item has taken this item's id");
    return NULL;
}

json_t *api_item(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_item(daemon, target_of(params, "requestId", "digest"), error);
    if (!record)
        return NULL;
    json_t *item = present_item(record);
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
    json_t *text = present_text(record, &baseline);
    if (reader.failure.code)
        fields_put_new(text, "previousProblem",
                       present_block(planlatch_text_of(reader.failure.message)));
    return text;
}

json_t *api_draft_get(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    struct target target = target_of(params, "requestId", "digest");
    json_auto_t *saved = get_by_id(daemon, "draft.get", target.id, error);
    if (!saved || !target.digest)
        return TAKE(saved);
    /* In this order: if the item is still the page's, the draft was that item's. */
    json_auto_t *record = get_item(daemon, target, error);
    return record ? TAKE(saved) : NULL;
}

json_t *api_open(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_item(daemon, target_of(params, "requestId", "digest"), error);
    if (!record)
        return NULL;
    /* It spares a phone a round trip. */
    bool with_draft = fields_is_true(params, "withDraft");
    json_auto_t *target = record_target(record);
    json_auto_t *saved = with_draft ? api_draft_get(daemon, target, error) : NULL;
    if (with_draft && !saved)
        return NULL;
    return json_pack("{so so sO*}", "item", present_item(record), "text", text_of(daemon, record),
                     "saved", saved);
}

json_t *api_compare(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_item(daemon, target_of(params, "requestId", "digest"), error);
    if (!record)
        return NULL;
    const json_t *edit = json_object_get(params, "editedPlan") ? params : record;
    return present_diff(fields_peek(record, "planContent"), fields_peek(edit, "editedPlan"));
}

/* Without a digest, the daemon would act on whatever has the id now. */
static bool names_its_text(const json_t *params, struct planlatch_error *error) {
    return json_is_string(json_object_get(params, "digest")) ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "digest is required");
}

static json_t *success_of_new(json_t *result) {
    json_auto_t *owned = result;
    return owned ? json_pack("{sb}", "success", fields_is_true(owned, "success")) : NULL;
}

json_t *api_answer(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    if (!names_its_text(params, error))
        return NULL;
    json_auto_t *record = get_item(daemon, target_of(params, "requestId", "digest"), error);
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
    return success_of_new(daemon_client_call_new(daemon, "item.answer", answer, error));
}

json_t *api_hand_back(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    if (!names_its_text(params, error))
        return NULL;
    json_auto_t *record = get_item(daemon, target_of(params, "requestId", "digest"), error);
    if (!record)
        return NULL;
    return success_of_new(
        daemon_client_call_new(daemon, "item.cancel", record_hand_back(record), error));
}

json_t *api_draft_save(struct daemon_client *daemon, json_t *params,
                       struct planlatch_error *error) {
    return daemon_client_call_new(daemon, "draft.save", json_incref(params), error);
}

/* One end of a carry. */
struct revision {
    struct target target;
    json_t *saved, *record; /* the results of draft.get and item.get */
    json_t *base;           /* its draft as it was loaded */
};

static void revision_deinit(struct revision *revision) {
    json_decref(revision->saved);
    json_decref(revision->base);
    json_decref(revision->record);
}

static bool revision_load(struct revision *revision, struct daemon_client *daemon,
                          struct planlatch_error *error) {
    revision->saved = get_by_id(daemon, "draft.get", revision->target.id, error);
    if (!revision->saved)
        return false;
    revision->base = json_deep_copy(json_object_get(revision->saved, "draft"));
    revision->record = get_item(daemon, revision->target, error);
    return revision->record != NULL;
}

static json_t *revision_save(const struct revision *revision, struct daemon_client *daemon,
                             struct planlatch_error *error) {
    json_t *params = json_pack("{sO sO sO* sO sO}", "base", revision->base, "requestId",
                               revision->target.id, "digest", revision->target.digest,
                               "baseVersion", json_object_get(revision->saved, "version"), "draft",
                               json_object_get(revision->saved, "draft"));
    return daemon_client_call_new(daemon, "draft.save", params, error);
}

json_t *api_draft_carry(struct daemon_client *daemon, json_t *params,
                        struct planlatch_error *error) {
    CLEANUP(revision_deinit)
    struct revision from = {.target = target_of(params, "from", "fromDigest")};
    CLEANUP(revision_deinit)
    struct revision into = {.target = target_of(params, "into", "intoDigest")};
    if (!revision_load(&from, daemon, error) || !revision_load(&into, daemon, error))
        return NULL;
    json_t *left_behind = json_object_get(from.saved, "draft");
    draft_move_to_revision(left_behind, fields_peek(from.record, "planContent"),
                           json_object_get(into.saved, "draft"),
                           fields_peek(into.record, "planContent"));
    json_object_del(left_behind, "feedback");
    json_object_del(left_behind, "comments");
    json_auto_t *carried = revision_save(&into, daemon, error);
    if (!carried)
        return NULL;
    return revision_save(&from, daemon, error);
}
