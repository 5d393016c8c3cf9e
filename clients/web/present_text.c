#include "present_text.h"

#include "clients/base/diff.h"
#include "clients/view/document.h"
#include "present.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

json_t *present_diff(struct planlatch_text before, struct planlatch_text after) {
    AUTO_DIFF struct diff diff = diff_of(before, after);
    AUTO_FREE char *marks = alloc_zeroed(diff.count + 1, 1);
    for (size_t i = 0; i < diff.count; i++)
        marks[i] = (char)(diff_is_near_change(&diff, i) ? diff.lines[i].mark : '.');
    return json_pack("{ss so so sI sI ss*}", "marks", marks, "before", present_block(before),
                     "after", present_block(after), "added", (json_int_t)diff.added, "removed",
                     (json_int_t)diff.removed, "notice", diff.is_rough ? DIFF_ROUGH_NOTICE : NULL);
}

static struct planlatch_text content_of(const json_t *record) {
    struct planlatch_text content = fields_peek(record, "planContent");
    return content.data ? content : planlatch_text_of("");
}

json_t *present_text(const json_t *record, const json_t *previous) {
    struct planlatch_text content = content_of(record);
    json_auto_t *document = document_of(content);
    json_t *text = json_pack("{so so sO*}", "raw", planlatch_text_encode(content), "source",
                             present_block(content), "blocks", json_object_get(document, "blocks"));
    if (previous)
        fields_put_new(text, "previous",
                       json_pack("{so so}", "plan", present_plan(previous), "diff",
                                 present_diff(content_of(previous), content)));
    return text;
}
