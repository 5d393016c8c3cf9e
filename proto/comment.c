#include "comment.h"

#include "fields.h"

#include <stdio.h>

static bool check_comment(const json_t *comment, size_t index, int64_t line_count,
                          struct planlatch_error *error) {
    static const char *const names[] = {"startLine", "endLine", "text", NULL};
    char path[32];
    snprintf(path, sizeof path, "comments[%zu]", index);
    struct fields fields = fields_open(comment, path, error);
    fields_allow_only(&fields, names);
    for (const char *const *name = names; *name; name++)
        fields_require(&fields, *name);
    if (!line_count)
        fields_fail(&fields, "startLine", "is outside the plan, which has no lines");
    int64_t first = fields_integer(&fields, "startLine", 1, line_count);
    fields_integer(&fields, "endLine", first, line_count);
    fields_text(&fields, "text");
    return fields.ok;
}

bool comments_check(const json_t *comments, int64_t line_count, struct planlatch_error *error) {
    if (json_array_size(comments) > COMMENTS_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "a review may have at most %d comments",
                              COMMENTS_MAX);
    for (size_t i = 0; i < json_array_size(comments); i++)
        if (!check_comment(json_array_get(comments, i), i, line_count, error))
            return false;
    return true;
}

struct comment comment_of(const json_t *json) {
    return (struct comment){
        .start_line = (int)json_number_value(json_object_get(json, "startLine")),
        .end_line = (int)json_number_value(json_object_get(json, "endLine")),
        .text = fields_peek(json, "text"),
    };
}

json_t *comment_encode(const struct comment *comment) {
    return json_pack("{si si so}", "startLine", comment->start_line, "endLine", comment->end_line,
                     "text", planlatch_text_encode(comment->text));
}
