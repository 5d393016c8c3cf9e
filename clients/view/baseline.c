#include "baseline.h"

#include "clients/base/daemon/record.h"
#include "clients/view/form/form.h"
#include "clients/view/form/moved_comments.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define REVISIONS_BACK_MAX 20

static struct baseline before(const json_t *later, baseline_getter *get, void *daemon) {
    const char *id = fields_peek(later, "previousRequestId").data;
    json_auto_t *record = id ? record_for_reading(get(daemon, "item.get", id)) : NULL;
    if (!record_follows(later, record))
        return (struct baseline){0};
    json_t *sent = draft_sent_on_final_text(record), *edit = json_object_get(record, "editedPlan");
    const json_t *comments = json_object_get(sent, "comments");
    /* Comments are on the agent's lines, which an edit that was not sent may lack. */
    json_auto_t *saved = edit || json_array_size(comments) ? NULL : get(daemon, "draft.get", id);
    json_t *unsent = json_object_get(json_object_get(saved, "draft"), "editedPlan");
    edit = planlatch_text_is_blank(planlatch_text_of_json(unsent)) ? edit : unsent;
    return (struct baseline){
        .record = json_incref(record),
        .edit = json_incref(edit),
        .sent = sent,
        .text = edit ? planlatch_text_of_json(edit) : fields_peek(record, "planContent"),
        .feedback = fields_peek(sent, "feedback"),
        .comments = comments,
        .was_read = edit || form_answer_given(record),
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
        later = json_incref(earlier.record);
        baseline_deinit(&earlier);
    }
    return nearest;
}

void baseline_deinit(struct baseline *baseline) {
    json_decref(baseline->record);
    json_decref(baseline->edit);
    json_decref(baseline->sent);
}

char *baseline_name(const struct baseline *baseline) {
    return alloc_format("%srevision %lld", baseline->edit ? "your edit of " : "",
                        fields_peek_integer(baseline->record, "revision"));
}
