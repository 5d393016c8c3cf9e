/* Attaches a turn's work to the item here, and asks for its diff once that is wanted. */
#include "follow.h"

#include "clients/fleet/wire/work.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define PLAN_ATTEMPTS_SEARCHED 8

/* The id of the approved plan in this daemon's history, if that has it as it was approved. */
static char *find_plan(struct mirror *mirror, const json_t *plan) {
    struct hash key;
    if (!hash_parse(fields_peek(plan, "key"), &key))
        return NULL;
    for (int attempt = 0; attempt < PLAN_ATTEMPTS_SEARCHED; attempt++) {
        AUTO_FREE char *id = offer_local_id(&key, attempt);
        json_auto_t *record = mirror_io(mirror)->call_new(mirror_io(mirror), "item.get",
                                                          json_pack("{ss}", "requestId", id), NULL);
        if (!record)
            break;
        bool has_edit = fields_peek(record, "editedPlan").data != NULL;
        if (!json_is_false(json_object_get(record, "applied")) &&
            (json_object_get(record, "response") || json_object_get(record, "answeredElsewhere")) &&
            has_edit == fields_is_true(plan, "edited"))
            return TAKE(id);
    }
    return NULL;
}

static enum progress attach(struct mirror *mirror) {
    json_t *work = mirror->diff ? mirror->diff : mirror->work;
    AUTO_FREE char *plan_id = find_plan(mirror, json_object_get(work, "plan"));
    struct planlatch_error error;
    json_auto_t *result = mirror_call_new(
        mirror, "item.attach", json_pack("{so?}", "work", work_import(work, plan_id)), &error);
    if (!result && fleet_error_may_pass(&error))
        return DAEMON_FAILED;
    if (!result)
        result =
            mirror_call_new(mirror, "item.attach",
                            json_pack("{s{so*}}", "work", "whyNoDiff",
                                      json_sprintf("It cannot be shown here: %s", error.message)),
                            NULL);
    mirror->is_attached = true;
    mirror->wants_diff &= !mirror->diff;
    json_decref(TAKE(mirror->diff));
    return MOVED;
}

enum progress follow_work(struct mirror *mirror) {
    if (mirror->diff ||
        (mirror->work && !mirror->is_attached && !fields_is_true(mirror->work, "pending")))
        return attach(mirror);
    if (mirror->wants_diff && mirror_is_due(mirror) && mirror->machine->is_proven) {
        json_object_set(mirror->machine->diffs, mirror->key.hex, json_true());
        mirror_put_off(mirror);
    }
    return RESTING;
}
