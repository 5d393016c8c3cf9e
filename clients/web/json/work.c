#include "work.h"

#include "clients/base/text/word_diff.h"
#include "clients/view/safe_text.h"
#include "clients/view/work/file_view.h"
#include "clients/view/work/work_view.h"
#include "proto/fields.h"
#include "proto/items/quote.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"
#include "records.h"

static void put_at(json_t *json, const char *name, size_t index, json_t *value) {
    if (!json_object_get(json, name))
        fields_put_new(json, name, json_object());
    AUTO_FREE char *key = alloc_format("%zu", index);
    fields_put_new(json_object_get(json, name), key, value);
}

/* The next line that file_view_lines has too, as the patch has it. */
static struct planlatch_text next_raw(struct patch_reader *reader) {
    struct diff_line line = {0};
    while (patch_next(reader, &line) && line.mark == PATCH_HEADER)
        continue;
    return line.text;
}

static json_t *lines_json(const json_t *file) {
    AUTO_DIFF struct diff diff = file_view_lines(file);
    if (!diff.count)
        return NULL;
    AUTO_FREE size_t *partners = word_diff_partners(&diff);
    AUTO_FREE char *marks = alloc_zeroed(diff.count + 1, 1);
    AUTO_BUFFER struct buffer text = {0};
    struct patch_reader reader = {.rest = fields_peek(file, "patch")};
    json_t *olds = json_array(), *news = json_array(), *pairs = json_array();
    json_t *json = json_pack("{so so so}", "olds", olds, "news", news, "partners", pairs);
    for (size_t i = 0; i < diff.count; i++) {
        const struct diff_line *line = &diff.lines[i];
        AUTO_FREE char *safe = file_view_safe_line(line);
        struct planlatch_text raw = next_raw(&reader);
        marks[i] = line->mark;
        buffer_add_string(&text, safe);
        buffer_add_string(&text, "\n");
        json_array_append_new(olds, json_integer(line->old_number));
        json_array_append_new(news, json_integer(line->new_number));
        json_array_append_new(pairs, json_integer((json_int_t)partners[i]));
        if (!planlatch_text_is(raw, safe))
            put_at(json, "raw", i, planlatch_text_encode(raw));
        if (line->lacks_newline)
            put_at(json, "notes", i, json_string(FILE_VIEW_NO_NEWLINE));
    }
    fields_put_new(json, "marks", json_string(marks));
    fields_put_text(json, "text", buffer_text(&text));
    return json;
}

static json_t *file_json(const json_t *file) {
    AUTO_FREE char *facts = file_view_facts(file);
    json_t *json =
        json_pack("{so ss ss so*}", "name", safe_line_json(fields_peek(file, "path")), "letter",
                  file_view_letter(file), "facts", facts, "lines", lines_json(file));
    static const char *const copied[] = {"path", "added", "removed", "inPlan", "mark"};
    for (size_t i = 0; i < COUNT_OF(copied); i++)
        json_object_set(json, copied[i], json_object_get(file, copied[i]));
    return json;
}

json_t *work_json(const json_t *record, const json_t *work, bool of_turn, const json_t *earlier) {
    json_t *given = work ? work_files(work, of_turn) : json_object_get(record, "files");
    json_t *files = json_array(), *untouched = json_array(), *each;
    size_t i;
    json_array_foreach (given, i, each)
        json_array_append_new(files, file_json(each));
    json_array_foreach (json_object_get(record, "untouched"), i, each)
        json_array_append_new(untouched, safe_line_json(planlatch_text_of_json(each)));
    AUTO_FREE char *size =
        work ? work_view_size_of(given, work_more_files(work, of_turn)) : work_view_size(record);
    AUTO_FREE char *notice = work_view_notice(record);
    json_auto_t *placed = work_view_earlier_comments(work, earlier);
    bool has_both = json_object_get(work, "turn") != NULL;
    return json_pack("{so so so ss* ss ss ss sb sb}", "files", files, "untouched", untouched,
                     "earlier", comments_json(placed), "size", size, "start",
                     work_view_start(record), "notice", notice, "quoteGap", QUOTE_GAP, "hasBoth",
                     has_both, "ofTurn", has_both && of_turn);
}
