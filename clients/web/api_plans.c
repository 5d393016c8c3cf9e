#include "api_plans.h"

#include "clients/base/record.h"
#include "clients/base/search_words.h"
#include "clients/view/carry.h"
#include "present.h"
#include "present_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

/* A plan as the page names it. Once a plan is deleted, or in another store, its id can come back
 * with other text. `digest` is NULL when the page's record had none. */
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

static json_t *fail_id_taken(struct planlatch_error *error) {
    planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "another plan has taken this plan's id");
    return NULL;
}

/* For reading. A change carries the digest to the daemon, which checks it as it commits. */
static json_t *get_plan(struct daemon_client *daemon, struct target target,
                        struct planlatch_error *error) {
    json_auto_t *record = record_for_reading(get_by_id(daemon, "plan.get", target.id, error));
    if (record && target.digest && !json_equal(target.digest, json_object_get(record, "digest")))
        return fail_id_taken(error);
    return TAKE(record);
}

static json_t *with_rows(json_t *page, const char *list) {
    json_t *records = json_object_get(page, list);
    for (size_t i = json_array_size(records); i-- > 0;)
        if (json_array_set_new(records, i, present_row(json_array_get(records, i))) < 0)
            json_array_remove(records, i);
    return page;
}

json_t *api_list(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    return with_rows(daemon_client_call_new(daemon, "plan.list", json_incref(params), error),
                     "plans");
}

json_t *api_items(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    search_words_put(params, fields_peek(params, "typed").data);
    json_object_del(params, "typed");
    return with_rows(daemon_client_call_new(daemon, "item.list", json_incref(params), error),
                     "items");
}

json_t *api_prompts(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    fields_put_new(params, "brief", json_true());
    json_t *page = daemon_client_call_new(daemon, "prompt.list", json_incref(params), error);
    if (!page)
        return NULL;
    const json_t *records = json_object_get(page, "outcomes");
    json_int_t seen_id = present_seen_through(page);
    json_t *newest = json_object_get(json_array_get(records, 0), "id");
    /* If this fails, they are only shown as new once more. */
    if (json_integer_value(newest) > seen_id && !json_object_get(params, "cursor"))
        json_decref(daemon_client_call_new(daemon, "prompt.markSeen",
                                           json_pack("{sO}", "through", newest), NULL));

    json_t *prompts = json_array(), *record;
    size_t i;
    json_array_foreach (records, i, record)
        json_array_append_new(prompts, present_prompt(record, seen_id));
    fields_put_new(page, "outcomes", prompts);
    return page;
}

json_t *api_prompt(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = daemon_client_call_new(daemon, "prompt.get", json_incref(params), error);
    return record ? present_prompt(record, INT64_MAX) : NULL;
}

json_t *api_plan(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_plan(daemon, target_of(params, "requestId", "digest"), error);
    return record ? present_plan(record) : NULL;
}

static json_t *get_for_baseline(void *daemon, const char *method, const char *id) {
    return daemon_client_call_new(daemon, method, json_pack("{ss}", "requestId", id), NULL);
}

json_t *api_draft_get(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    struct target target = target_of(params, "requestId", "digest");
    json_auto_t *saved = get_by_id(daemon, "draft.get", target.id, error);
    if (!saved || !target.digest)
        return TAKE(saved);
    /* In this order: if the plan is still the page's, the draft was that plan's. */
    json_auto_t *record = get_plan(daemon, target, error);
    return record ? TAKE(saved) : NULL;
}

json_t *api_open(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_plan(daemon, target_of(params, "requestId", "digest"), error);
    if (!record)
        return NULL;
    /* It spares a phone a round trip. */
    bool with_draft = fields_is_true(params, "withDraft");
    json_auto_t *target = record_target(record);
    json_auto_t *saved = with_draft ? api_draft_get(daemon, target, error) : NULL;
    if (with_draft && !saved)
        return NULL;
    AUTO_BASELINE struct baseline baseline = baseline_find(record, get_for_baseline, daemon);
    return json_pack("{so so sO*}", "plan", present_plan(record), "text",
                     present_text(record, &baseline), "saved", saved);
}

json_t *api_compare(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = get_plan(daemon, target_of(params, "requestId", "digest"), error);
    if (!record)
        return NULL;
    const json_t *edit = json_object_get(params, "editedPlan") ? params : record;
    return present_diff(fields_peek(record, "planContent"), fields_peek(edit, "editedPlan"));
}

json_t *api_answer(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    /* With no digest for the daemon to check, an answer must name its plan by `createdAt`. */
    if (!json_is_string(json_object_get(params, "digest"))) {
        json_auto_t *plan = api_plan(daemon, params, error);
        if (!plan)
            return NULL;
        if (!json_equal(json_object_get(plan, "createdAt"), json_object_get(params, "createdAt")))
            return fail_id_taken(error);
    }
    json_object_del(params, "createdAt");
    json_auto_t *result =
        daemon_client_call_new(daemon, "plan.respond", json_incref(params), error);
    return result ? json_pack("{sO}", "success", json_object_get(result, "success")) : NULL;
}

json_t *api_draft_save(struct daemon_client *daemon, json_t *params,
                       struct planlatch_error *error) {
    return daemon_client_call_new(daemon, "draft.save", json_incref(params), error);
}

/* One end of a carry. */
struct revision {
    struct target target;
    json_t *saved, *record; /* the results of draft.get and plan.get */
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
    revision->record = get_plan(daemon, revision->target, error);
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
    carry_draft(left_behind, fields_peek(from.record, "planContent"),
                json_object_get(into.saved, "draft"), fields_peek(into.record, "planContent"));
    json_object_del(left_behind, "feedback");
    json_object_del(left_behind, "comments");
    json_auto_t *carried = revision_save(&into, daemon, error);
    if (!carried)
        return NULL;
    return revision_save(&from, daemon, error);
}
