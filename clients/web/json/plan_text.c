#include "plan_text.h"

#include "clients/base/daemon/record.h"
#include "clients/base/text/word_diff.h"
#include "clients/view/markdown/document.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"
#include "records.h"

static json_t *source_of(struct planlatch_text text) {
    AUTO_FREE char *safe = safe_source(text);
    return json_string(safe);
}

/* By the index of each line that has a partner, its pieces. */
static json_t *words_of(const struct diff *diff) {
    AUTO_FREE size_t *partners = word_diff_partners(diff);
    json_t *words = json_object();
    for (size_t i = 0; i < diff->count; i++) {
        if (partners[i] == i)
            continue;
        AUTO_FREE char *line = safe_diff_line(&diff->lines[i]);
        AUTO_FREE char *other = safe_diff_line(&diff->lines[partners[i]]);
        AUTO_FREE char *index = alloc_format("%zu", i);
        fields_put_new(words, index, word_diff_pieces(line, other));
    }
    return words;
}

json_t *diff_json(struct planlatch_text before, struct planlatch_text after) {
    AUTO_DIFF struct diff diff = diff_of(before, after);
    AUTO_FREE char *marks = alloc_zeroed(diff.count + 1, 1);
    for (size_t i = 0; i < diff.count; i++)
        marks[i] = (char)(diff_is_near_change(&diff, i) ? diff.lines[i].mark : '.');
    return json_pack("{ss so so so sI sI ss*}", "marks", marks, "words", words_of(&diff), "before",
                     source_of(before), "after", source_of(after), "added", (json_int_t)diff.added,
                     "removed", (json_int_t)diff.removed, "notice",
                     diff.is_rough ? DIFF_ROUGH_NOTICE : NULL);
}

json_t *plan_text_json(const json_t *record, const struct baseline *baseline) {
    json_auto_t *message =
        text_with_line_feeds(json_object_get(json_object_get(record, "ask"), "message"));
    struct planlatch_text content =
        record_is_turn(record) ? planlatch_text_of_json(message) : record_plan_text(record);
    content = content.data ? content : planlatch_text_of("");
    json_auto_t *document = document_of(content);
    json_t *text = json_pack("{so so sO*}", "raw", planlatch_text_encode(content), "source",
                             source_of(content), "blocks", json_object_get(document, "blocks"));
    if (!baseline->record)
        return text;
    AUTO_FREE char *name = baseline_name(baseline);
    fields_put_new(text, "previous",
                   json_pack("{so so ss sb so so}", "item", item_json(baseline->record), "diff",
                             diff_json(baseline->text, content), "name", name, "wasRead",
                             baseline->was_read, "feedback", safe_block_json(baseline->feedback),
                             "comments", comments_json(baseline->comments)));
    return text;
}
