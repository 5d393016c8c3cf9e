/* Saving a review in progress: {feedback?, comments?, editedPlan?}. */
#include "transitions.h"

#include "daemon/store/drafts.h"
#include "merge.h"
#include "proto/comment.h"
#include "proto/fields.h"

/* A checked copy, without the parts that are empty. */
static json_t *decode_draft(const json_t *json, struct planlatch_error *error) {
    static const char *const known[] = {"feedback", "comments", "editedPlan", NULL};
    struct fields fields = fields_open(json, "draft", error);
    fields_allow_only(&fields, known);
    json_auto_t *draft = json_object();
    if (fields_text(&fields, "feedback").length)
        json_object_set(draft, "feedback", fields_get(&fields, "feedback"));
    if (fields_text(&fields, "editedPlan").length)
        json_object_set(draft, "editedPlan", fields_get(&fields, "editedPlan"));
    json_t *comments = fields_array(&fields, "comments");
    if (json_array_size(comments))
        json_object_set(draft, "comments", comments);
    if (!fields.ok || !comments_check(comments, INT32_MAX, error))
        return NULL;
    return TAKE(draft);
}

static json_t *next_version(const json_t *saved, const struct inbox_draft *save,
                            struct planlatch_error *error) {
    json_auto_t *draft = decode_draft(save->draft, error);
    if (!draft)
        return NULL;
    json_int_t version = json_integer_value(json_object_get(saved, "version"));
    bool is_stale = save->base_version != version;

    /* A stale save cannot drop them: it may not have seen them all. */
    json_auto_t *displaced = json_array();
    if (is_stale || !save->drop_displaced)
        json_array_extend(displaced, json_object_get(saved, "displacedEdits"));
    if (is_stale && !merge_drafts(draft, json_object_get(saved, "draft"), displaced, error))
        return NULL;
    return json_pack("{sO sI sO sO*}", "requestId", json_object_get(saved, "requestId"), "version",
                     version + 1, "draft", draft, "displacedEdits",
                     json_array_size(displaced) ? displaced : NULL);
}

json_t *inbox_save_draft(struct inbox *inbox, const struct inbox_draft *save,
                         struct planlatch_error *error) {
    AUTO_ITEM struct item item = {0};
    if (!items_require(inbox->database, save->shown.id, KIND_PLAN, &item, error) ||
        !inbox_check_digest(&item, &save->shown, error))
        return NULL;
    json_auto_t *saved = drafts_load(inbox->database, save->shown.id, error);
    if (!saved)
        return NULL;
    json_auto_t *next = next_version(saved, save, error);
    if (!next || !drafts_save(inbox->database, item.seq, next, error))
        return NULL;
    json_auto_t *notice = json_pack("{sO sO}", "requestId", json_object_get(next, "requestId"),
                                    "version", json_object_get(next, "version"));
    inbox_announce_json(inbox, INBOX_DRAFT_SAVED, notice);
    return TAKE(next);
}
