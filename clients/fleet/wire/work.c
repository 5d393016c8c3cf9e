#include "work.h"

#include "proto/fields.h"

static void export_files(json_t *diff, bool with_patches) {
    size_t i;
    json_t *file;
    json_array_foreach (json_object_get(diff, "files"), i, file) {
        json_object_set(file, "version", json_object_get(file, "mark"));
        json_object_del(file, "mark");
        if (!with_patches && json_object_del(file, "patch") == 0)
            fields_put_new(file, "whyNoPatch", json_string("still on its way from its machine"));
    }
}

json_t *work_export(json_t *work, const json_t *turn, json_t *plan, bool with_patches) {
    export_files(json_object_get(work, "task"), with_patches);
    export_files(json_object_get(work, "turn"), with_patches);
    fields_put_new(work, "untouched", json_incref(json_object_get(turn, "untouched")));
    fields_put_new(work, "plan", plan);
    fields_put_new(work, "partial", with_patches ? NULL : json_true());
    return json_incref(work);
}

json_t *work_import(json_t *exported, const char *plan_id) {
    json_t *work = json_copy(exported);
    json_object_del(work, "planRequestId");
    fields_put_new(work, "planRequestId", plan_id ? json_string(plan_id) : NULL);
    return work;
}

json_t *work_reply_in_parts(const json_t *statement) {
    json_t *comments = json_object_get(json_object_get(statement, "answer"), "comments");
    return comments ? json_pack("{sO* sO}", "reply", json_object_get(statement, "generalFeedback"),
                                "comments", comments)
                    : NULL;
}
