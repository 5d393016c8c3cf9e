/* Attaching a turn's work to it. */
#include "inbox.h"
#include "transitions.h"

#include "daemon/store/work_files.h"
#include "proto/items/digest.h"
#include "proto/items/members.h"
#include "proto/items/turn.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"

#define SENTENCE_BYTES_MAX 1024
#define NOTES_MAX 20
#define MARK_LENGTH 16

#define SHARED_NOTE                                                                                \
    "Another session has worked in this folder too, so some of this may be its work."

static void copy_count(struct fields *from, const char *name, json_t *into) {
    if (fields_get(from, name))
        fields_put_new(into, name, json_integer(fields_integer(from, name, 0, INT32_MAX)));
}

/* It stands for one content of one file, and names neither. */
static json_t *mark_of(struct fields *file) {
    struct planlatch_text path = fields_text(file, "path"), version = fields_text(file, "version");
    struct planlatch_text content = version.data ? version : fields_text(file, "patch");
    json_auto_t *both = json_pack("s%+%", path.data ? path.data : "", path.length + !!path.data,
                                  content.data ? content.data : "", content.length);
    json_auto_t *digest = digest_of_text(planlatch_text_of_json(both));
    return json_stringn(json_string_value(digest), MARK_LENGTH);
}

/* What history keeps of a file. */
static json_t *decode_listed(struct fields *file) {
    static const char *const statuses[] = {NULL, "added", "modified", "deleted", "renamed"};
    if (!fields_text(file, "path").length)
        fields_fail(file, "path", "is required");
    fields_require(file, "status");
    fields_choice(file, "status", statuses, COUNT_OF(statuses));
    json_t *listed = json_object();
    fields_copy_texts(file, (const char *[]){"path", "status", "oldPath", NULL}, listed);
    copy_count(file, "added", listed);
    copy_count(file, "removed", listed);
    fields_put_flag(listed, "inPlan", fields_flag(file, "inPlan"));
    return listed;
}

/* Adds what history keeps of each file to `listing`, which may be NULL. */
static json_t *decode_diff(struct fields *work, const char *name, json_t *listing,
                           size_t *patch_bytes) {
    struct fields diff = fields_open_member(work, name);
    fields_require(&diff, "files");
    size_t count = json_array_size(fields_array(&diff, "files"));
    if (count > WORK_FILES_MAX)
        fields_refuse(&diff, PLANLATCH_ERROR_TOO_LARGE, "a diff may list at most %d files",
                      WORK_FILES_MAX);
    json_t *files = json_array(), *copy = json_pack("{so}", "files", files);
    copy_count(&diff, "moreFiles", copy);
    for (size_t i = 0; diff.ok && i < count; i++) {
        struct fields file = fields_open_element(&diff, "files", i);
        json_t *listed = decode_listed(&file), *whole = json_copy(listed);
        json_array_append_new(listing, listed);
        json_array_append_new(files, whole);
        fields_copy_texts(
            &file, (const char *[]){"oldMode", "newMode", "whyNoPatch", "patch", NULL}, whole);
        fields_put_flag(whole, "binary", fields_flag(&file, "binary"));
        fields_put_new(whole, "mark", mark_of(&file));
        if (!fields_get(&file, "patch") == !fields_get(&file, "whyNoPatch"))
            fields_fail(&file, "patch", "or whyNoPatch is required, and only one");
        *patch_bytes += fields_text(&file, "patch").length;
    }
    return copy;
}

/* Never NULL. */
static json_t *decode_texts(struct fields *work, const char *name, size_t count_max) {
    json_t *texts = json_array(), *text;
    size_t i;
    json_array_foreach (fields_array(work, name), i, text) {
        if (!json_is_string(text) || i == count_max) {
            fields_refuse(work, PLANLATCH_ERROR_INVALID_PARAMS,
                          "work.%s must be at most %zu strings", name, count_max);
            break;
        }
        json_array_append_new(texts,
                              turn_text_within(planlatch_text_of_json(text), SENTENCE_BYTES_MAX));
    }
    return texts;
}

/* The plan is shown as what was agreed, so an agent may name only one of its own. */
static json_t *own_plan_id(struct inbox *inbox, const struct item *turn, struct planlatch_text id) {
    AUTO_ITEM struct item plan = {0};
    if (!id.data || !inbox_load(inbox, id, &plan) || item_kind(&plan) != KIND_PLAN ||
        plan.via != turn->via)
        return NULL;
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_NAMES_CONVERSATION, &i));)
        if (!planlatch_text_equal(item_text(&plan, name), item_text(turn, name)))
            return NULL;
    return planlatch_text_encode(id);
}

/* Gives what work.get will, and writes the rest into the record. */
static json_t *decode_work(struct inbox *inbox, struct fields *work, struct item *turn) {
    static const char *const starts[] = {NULL, "prompt", "plan"};
    fields_require(work, "since");
    fields_choice(work, "since", starts, COUNT_OF(starts));
    int64_t since_at = fields_time(work, "sinceAt");
    json_auto_t *notes = decode_texts(work, "notes", NOTES_MAX);
    if (sessions_shared_root_since(&inbox->sessions, turn, since_at))
        json_array_append_new(notes, json_string(SHARED_NOTE));
    json_t *about = json_pack("{sO* so* sO*}", "since", fields_get(work, "since"), "sinceAt",
                              since_at ? planlatch_time_encode(since_at) : NULL, "notes",
                              json_array_size(notes) ? notes : NULL);
    fields_put_new(about, "partial", fields_boolean(work, "partial") ? json_true() : NULL);
    json_t *whole = json_copy(about), *listing = json_array();
    size_t patch_bytes = 0;
    fields_put_new(whole, "task", decode_diff(work, "task", listing, &patch_bytes));
    if (fields_get(work, "turn"))
        fields_put_new(whole, "turn", decode_diff(work, "turn", NULL, &patch_bytes));
    if (patch_bytes > WORK_PATCH_BYTES_MAX)
        fields_refuse(work, PLANLATCH_ERROR_TOO_LARGE, "the patches come to more than %zu MiB",
                      WORK_PATCH_BYTES_MAX >> 20);
    int64_t more = work_more_files(whole, false);
    fields_put_new(about, "moreFiles", more ? json_integer(more) : NULL);
    item_set_new(turn, "work", about);
    item_set_new(turn, "files", listing);
    json_t *plan_id = own_plan_id(inbox, turn, fields_text(work, "planRequestId"));
    json_auto_t *untouched = decode_texts(work, "untouched", WORK_FILES_MAX);
    item_set_new(turn, "planRequestId", plan_id);
    item_set_new(turn, "untouched", plan_id ? TAKE(untouched) : NULL);
    return whole;
}

static bool attach_diffs(struct inbox *inbox, struct fields *work, struct item *turn,
                         const struct pending *pending) {
    json_auto_t *whole = decode_work(inbox, work, turn);
    if (!work->ok)
        return false;
    AUTO_FREE char *encoded = alloc_json(whole);
    struct planlatch_text text = planlatch_text_of(encoded);
    json_t *about = json_object_get(turn->record, "work");
    fields_put_new(about, "digest", digest_of_text(text));
    fields_put_new(about, "bytes", json_integer((json_int_t)text.length));
    return pending_has_room_for_work(&inbox->pending, turn, pending, work->error) &&
           work_files_save(inbox->database, turn->seq, text);
}

static bool attach_reason(struct fields *work, struct item *turn) {
    for (const char *const *name = (const char *[]){"files", "planRequestId", "untouched", NULL};
         *name; name++)
        item_set_new(turn, *name, NULL);
    item_set_new(turn, "work",
                 json_pack("{so*}", "whyNoDiff",
                           turn_text_within(fields_words(work, "whyNoDiff"), SENTENCE_BYTES_MAX)));
    return work->ok;
}

json_t *inbox_attach(struct inbox *inbox, const struct inbox_call *call) {
    fields_require(call->params, "requestId");
    struct pending *pending = pending_find(&inbox->pending, fields_text(call->params, "requestId"));
    struct fields work = fields_open_member(call->params, "work");
    if (!call->params->ok)
        return NULL;
    AUTO_ITEM struct item turn = pending ? pending_item(pending) : (struct item){0};
    if (!pending || pending->kind != KIND_TURN || !inbox_may_touch(call->via, &turn))
        return json_pack("{sb}", "success", false);
    json_auto_t *before = json_copy(turn.record);
    bool has_diffs = !fields_get(&work, "whyNoDiff");
    bool ok =
        (has_diffs ? attach_diffs(inbox, &work, &turn, pending) : attach_reason(&work, &turn)) &&
        (json_equal(before, turn.record) || inbox_change_pending(inbox, pending, &turn));
    /* The record has given up its diff, or could not be committed with it. */
    if (!pending->work_bytes)
        work_files_remove(inbox->database, turn.seq);
    return ok ? json_pack("{sb}", "success", true) : NULL;
}
