#include "work_view.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/items/comment.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"

#include <inttypes.h>

static char *size_of(const json_t *files, int64_t more_files, bool is_brief) {
    int64_t count = (int64_t)json_array_size(files) + more_files, added = 0, removed = 0,
            unplanned = 0;
    size_t i;
    const json_t *file;
    json_array_foreach (files, i, file) {
        added += fields_peek_integer(file, "added");
        removed += fields_peek_integer(file, "removed");
        unplanned += json_is_false(json_object_get(file, "inPlan"));
    }
    if (!count)
        return alloc_format("no changes");
    struct buffer words = {0};
    buffer_add_format(&words, "%" PRId64 " file%s", count, count == 1 ? "" : "s");
    if (is_brief && unplanned) {
        buffer_add_format(&words, ", %" PRId64 "%s unplanned", unplanned, more_files ? "+" : "");
        return buffer_take(&words);
    }
    if (added || removed)
        buffer_add_format(&words, " +%" PRId64 " -%" PRId64, added, removed);
    if (unplanned)
        buffer_add_format(&words, ", %s%" PRId64 " not in the plan", more_files ? "at least " : "",
                          unplanned);
    return buffer_take(&words);
}

static char *size_of_record(const json_t *record, bool is_brief) {
    const json_t *files = json_object_get(record, "files");
    return files ? size_of(files, fields_peek_integer(json_object_get(record, "work"), "moreFiles"),
                           is_brief)
                 : NULL;
}

char *work_view_size(const json_t *record) {
    return size_of_record(record, false);
}

char *work_view_brief_size(const json_t *record) {
    return size_of_record(record, true);
}

char *work_view_size_of(const json_t *files, int64_t more_files) {
    return size_of(files, more_files, false);
}

const char *work_view_start(const json_t *record) {
    return fields_is(json_object_get(record, "work"), "since", "plan")
               ? "since the plan was approved"
               : "since the first prompt";
}

static void add_sentence(struct buffer *notice, struct planlatch_text sentence) {
    buffer_add_string(notice, notice->length && sentence.length ? "\n" : "");
    safe_add_line(notice, sentence);
}

char *work_view_notice(const json_t *record) {
    const json_t *work = json_object_get(record, "work"), *note;
    bool waits = record_state(record) == PLANLATCH_STATE_PENDING;
    struct buffer notice = {0};
    add_sentence(&notice, fields_peek(work, "whyNoDiff"));
    if (waits && fields_is_true(work, "pending"))
        add_sentence(&notice, planlatch_text_of("The diff has not arrived yet."));
    if (!waits && json_array_size(json_object_get(record, "files")))
        add_sentence(&notice,
                     planlatch_text_of("History keeps the list of files, and not the diff."));
    size_t i;
    json_array_foreach (json_object_get(work, "notes"), i, note)
        add_sentence(&notice, planlatch_text_of_json(note));
    if (fields_peek_integer(work, "moreFiles")) {
        AUTO_FREE char *more =
            alloc_format("%" JSON_INTEGER_FORMAT " more changed, and are not listed.",
                         fields_peek_integer(work, "moreFiles"));
        add_sentence(&notice, planlatch_text_of(more));
    }
    return buffer_take(&notice);
}

/* The last turn's old lines are the new lines that were commented on. */
static void follow_lines(const json_t *file, struct comment comment, json_t *placed) {
    int old_last = 0, new_last = 0, line_now = 0;
    bool is_changed = false;
    char last_mark = 0;
    struct diff_line line;
    for (struct patch_reader reader = {.rest = fields_peek(file, "patch")};
         patch_next(&reader, &line);) {
        /* What replaces the comment's lines comes after all that is removed with them. */
        bool goes_on_removing = line.mark == '-' && last_mark == '-';
        last_mark = line.mark;
        if ((!goes_on_removing && line.old_number > comment.end_line) ||
            (line.mark == PATCH_HUNK && reader.old_next > comment.end_line))
            break;
        old_last = line.old_number ? line.old_number : old_last;
        new_last = line.new_number ? line.new_number : new_last;
        if (old_last < comment.start_line || (!line.old_number && !line.new_number))
            continue;
        is_changed |= line.mark == '+' || (line.mark == '-' && old_last <= comment.end_line);
        line_now = new_last;
    }
    line_now = old_last < comment.end_line ? comment.end_line + new_last - old_last : line_now;
    fields_put_new(placed, "line", line_now > 0 ? json_integer(line_now) : NULL);
    fields_put_new(placed, "changed", json_boolean(is_changed));
}

json_t *work_view_earlier_comments(const json_t *work, const json_t *comments) {
    json_t *all = json_array(), *given;
    size_t i;
    json_array_foreach (comments, i, given) {
        struct comment comment = comment_of(given);
        json_t *placed = json_copy(given),
               *file = work_find_file(work_files(work, true), comment.path);
        json_array_append_new(all, placed);
        json_object_set(placed, "path", json_object_get(file, "path"));
        bool is_known = file ? fields_peek(file, "patch").data && !fields_is_true(file, "binary")
                             : work && !work_more_files(work, true);
        if (is_known && !comment.is_old)
            follow_lines(file, comment, placed);
    }
    return all;
}
