/* The list of drafts, and keeping each in step with the daemon's copy. */
#include "draft.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/items/digest.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#define RETRY_DELAY_MS 5000
#define HASHED_EDIT_BYTES 65536

static json_t *copy_to_save(const struct draft *draft) {
    json_t *copy = draft_copy(draft);
    fields_put_new(copy, "read", json_deep_copy(draft_read_marks(draft)));
    return copy;
}

static json_int_t version_of(const json_t *saved) {
    return fields_peek_integer(saved, "version");
}

/* Takes the daemon's copy. Nothing may be unsaved, since the daemon alone merges. */
static void adopt(struct draft *draft, const json_t *saved) {
    json_t *stored = json_object_get(saved, "draft");
    json_decref(draft->base);
    draft->base = json_deep_copy(stored);
    json_auto_t *shown = copy_to_save(draft);
    if (json_equal(shown, stored))
        return;
    json_incref(draft->typed_comment);
    json_keep(&draft->body, stored);
    if (!draft->typed_comment)
        return;
    /* The comment that is being typed stays the same object, whatever else has changed. */
    json_t *comments = draft_comments_to_change(draft);
    size_t i = 0;
    while (i < json_array_size(comments) &&
           !json_equal(json_array_get(comments, i), draft->typed_comment))
        i++;
    json_array_remove(comments, i);
    json_array_insert_new(comments, i, draft->typed_comment);
}

static void note_saved(struct draft *draft, const json_t *saved) {
    draft->version = version_of(saved);
    json_keep(&draft->displaced, json_object_get(saved, "displacedEdits"));
}

static void refresh(struct draft *draft, struct feed *feed) {
    if (draft->is_unsaved)
        return;
    json_auto_t *saved = feed_call_new(
        feed, "draft.get", json_pack("{ss}", "requestId", record_id(draft->item)), NULL);
    if (!saved || version_of(saved) == draft->version)
        return;
    adopt(draft, saved);
    note_saved(draft, saved);
}

static struct draft *draft_new(const char *purpose) {
    struct draft *draft = alloc_zeroed(1, sizeof *draft);
    *draft = (struct draft){.purpose = purpose,
                            .body = json_object(),
                            .base = json_object(),
                            .save_at = DEADLINE_NEVER};
    planlatch_id_generate(draft->writer, NULL);
    return draft;
}

struct draft *drafts_get_local(struct draft **drafts, const char *purpose) {
    while (*drafts && !planlatch_text_is(planlatch_text_of((*drafts)->purpose), purpose))
        drafts = &(*drafts)->next;
    if (!*drafts)
        *drafts = draft_new(purpose);
    return *drafts;
}

struct draft *drafts_get(struct draft **drafts, struct feed *feed, const json_t *record) {
    while (*drafts && !record_is_same_item((*drafts)->item, record))
        drafts = &(*drafts)->next;
    if (!*drafts)
        *drafts = draft_new(NULL);
    struct draft *draft = *drafts;
    json_decref(draft->item);
    draft->item = record_without_texts(record);
    refresh(draft, feed);
    return draft;
}

static void start_change(struct draft *draft, bool drops_displaced) {
    draft->unconfirmed = record_target(draft->item);
    json_t *after = copy_to_save(draft);
    json_object_update_new(draft->unconfirmed,
                           json_pack("{sI so so ss sI so*}", "baseVersion", draft->version, "base",
                                     draft->base, "draft", after, "writer", draft->writer, "serial",
                                     ++draft->serial, "dropDisplaced",
                                     drops_displaced ? json_true() : NULL));
    draft->base = json_deep_copy(after);
}

/* A large edit would not fit twice in one line of the protocol, so the base's goes as a hash. */
static json_t *with_base_edit_hashed(json_t *change) {
    struct planlatch_text edit = fields_peek(json_object_get(change, "base"), "editedPlan");
    if (edit.length < HASHED_EDIT_BYTES)
        return json_incref(change);
    json_t *params = json_copy(change), *base = json_copy(json_object_get(change, "base"));
    fields_put_new(base, "editedPlanSha256", digest_sha256(edit));
    json_object_del(base, "editedPlan");
    fields_put_new(params, "base", base);
    return params;
}

/* A change whose fate is unknown is sent again as it was, and the daemon makes it only once. */
static bool send_change(struct draft *draft, struct feed *feed, struct planlatch_error *error) {
    json_auto_t *saved =
        feed_call_new(feed, "draft.save", with_base_edit_hashed(draft->unconfirmed), error);
    if (!saved && error->code == PLANLATCH_ERROR_UNREACHABLE)
        return false;
    json_auto_t *change = TAKE(draft->unconfirmed);
    if (!saved) {
        json_keep(&draft->base, json_object_get(change, "base"));
        return false;
    }
    note_saved(draft, saved);
    json_auto_t *shown = copy_to_save(draft);
    if (json_equal(shown, draft->base)) {
        adopt(draft, saved);
        draft->is_unsaved = false;
        draft->save_at = DEADLINE_NEVER;
    }
    return true;
}

static bool save(struct draft *draft, struct feed *feed, bool drops_displaced,
                 struct planlatch_error *error) {
    if (!feed->online)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon is away");
    if (draft->unconfirmed && !send_change(draft, feed, error))
        return false;
    if (!draft->is_unsaved && !drops_displaced)
        return true;
    start_change(draft, drops_displaced);
    return send_change(draft, feed, error);
}

static void save_or_put_off(struct draft *draft, struct feed *feed) {
    struct planlatch_error error;
    draft->failure.code = 0;
    if (save(draft, feed, false, &error))
        return;
    draft->failure = error;
    bool item_is_gone =
        error.code == PLANLATCH_ERROR_NOT_FOUND || error.code == PLANLATCH_ERROR_CONFLICT;
    draft->save_at = item_is_gone ? DEADLINE_NEVER : deadline_in(RETRY_DELAY_MS);
}

int64_t drafts_save(struct draft *drafts, struct feed *feed, enum drafts_choice which) {
    int64_t next = DEADLINE_NEVER;
    for (struct draft *draft = drafts; draft; draft = draft->next) {
        if (which == DRAFTS_ALL ? draft->is_unsaved : deadline_left(draft->save_at) == 0)
            save_or_put_off(draft, feed);
        next = draft->save_at < next ? draft->save_at : next;
    }
    return next;
}

void drafts_free(struct draft *drafts) {
    while (drafts) {
        AUTO_FREE struct draft *draft = drafts;
        drafts = draft->next;
        if ((draft->is_unsaved || draft->purpose) && !draft_is_empty(draft)) {
            AUTO_FREE char *text = draft_text(draft);
            AUTO_FREE char *safe = safe_block(planlatch_text_of(text));
            if (draft->purpose)
                fprintf(stderr, "You did not send this to %s:\n\n%s", draft->purpose, safe);
            else
                fprintf(stderr, "The daemon could not save your draft for %s. Here it is:\n\n%s",
                        record_id(draft->item), safe);
        }
        json_decref(draft->item);
        json_decref(draft->body);
        json_decref(draft->base);
        json_decref(draft->unconfirmed);
        json_decref(draft->displaced);
    }
}

bool draft_drop_displaced(struct draft *draft, struct feed *feed, struct planlatch_error *error) {
    return save(draft, feed, true, error);
}
