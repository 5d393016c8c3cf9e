#include "baseline.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "record.h"

#define REVISIONS_BACK_MAX 20

static struct baseline before(const json_t *later, baseline_getter *get, void *daemon) {
    const char *id = fields_peek(later, "previousRequestId").data;
    json_auto_t *record = id ? record_for_reading(get(daemon, "plan.get", id)) : NULL;
    if (!record_follows(later, record))
        return (struct baseline){0};
    json_auto_t *saved = get(daemon, "draft.get", id);
    json_t *edit = json_object_get(record, "editedPlan");
    edit = edit ? edit : json_object_get(json_object_get(saved, "draft"), "editedPlan");
    const json_t *answer = json_object_get(record, "response");
    answer = answer ? answer : json_object_get(record, "answeredElsewhere");
    const json_t *comments = edit ? NULL : json_object_get(record, "comments");
    return (struct baseline){
        .record = json_incref(record),
        .edit = json_incref(edit),
        .text = edit ? planlatch_text_of_json(edit) : fields_peek(record, "planContent"),
        .feedback =
            comments ? fields_peek(record, "generalFeedback") : fields_peek(answer, "feedback"),
        .comments = comments,
        .was_read = edit || answer,
    };
}

struct baseline baseline_find(const json_t *record, baseline_getter *get, void *daemon) {
    struct baseline nearest = before(record, get, daemon);
    json_auto_t *later = nearest.was_read ? NULL : json_incref(nearest.record);
    for (int back = 1; later && back < REVISIONS_BACK_MAX; back++) {
        struct baseline earlier = before(later, get, daemon);
        if (earlier.was_read) {
            baseline_deinit(&nearest);
            return earlier;
        }
        json_decref(later);
        later = earlier.record;
    }
    return nearest;
}

void baseline_deinit(struct baseline *baseline) {
    json_decref(baseline->record);
    json_decref(baseline->edit);
}

char *baseline_name(const struct baseline *baseline) {
    return alloc_format("%srevision %lld", baseline->edit ? "your edit of " : "",
                        json_integer_value(json_object_get(baseline->record, "revision")));
}
