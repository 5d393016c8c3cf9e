#include "comment.h"

#include "proto/fields.h"

static void check_comment(struct fields *comment, int64_t line_count) {
    static const char *const names[] = {"startLine", "endLine", "text", NULL};
    static const char *const on_work[] = {"startLine", "endLine", "text",  "path",
                                          "side",      "ofTurn",  "quote", NULL};
    bool is_on_work = line_count == COMMENTS_ANYWHERE && fields_get(comment, "path");
    fields_allow_only(comment, is_on_work ? on_work : names);
    for (const char *const *name = names; *name; name++)
        fields_require(comment, *name);
    fields_text(comment, "path");
    fields_choice(comment, "side", (const char *[]){"new", "old"}, 2);
    fields_flag(comment, "ofTurn");
    fields_text(comment, "quote");
    if (!line_count)
        fields_fail(comment, "startLine", "is outside the plan, which has no lines");
    int64_t first = fields_integer(comment, "startLine", 1, line_count);
    fields_integer(comment, "endLine", first, line_count);
    fields_text(comment, "text");
}

bool comments_check(const json_t *comments, int64_t line_count, struct planlatch_error *error) {
    if (json_array_size(comments) > COMMENTS_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "a review may have at most %d comments",
                              COMMENTS_MAX);
    json_auto_t *holder = json_pack("{sO*}", "comments", comments);
    struct fields fields = fields_open(holder, "", error);
    for (size_t i = 0; fields.ok && i < json_array_size(comments); i++) {
        struct fields comment = fields_open_element(&fields, "comments", i);
        check_comment(&comment, line_count);
    }
    return fields.ok;
}

struct comment comment_of(const json_t *json) {
    return (struct comment){
        .start_line = (int)json_number_value(json_object_get(json, "startLine")),
        .end_line = (int)json_number_value(json_object_get(json, "endLine")),
        .text = fields_peek(json, "text"),
        .path = fields_peek(json, "path"),
        .is_old = fields_is(json, "side", "old"),
        .is_of_turn = fields_is_true(json, "ofTurn"),
        .quote = fields_peek(json, "quote"),
    };
}

json_t *comment_encode(const struct comment *comment) {
    return json_pack("{si si so so* ss* so* so*}", "startLine", comment->start_line, "endLine",
                     comment->end_line, "text", planlatch_text_encode(comment->text), "path",
                     planlatch_text_encode(comment->path), "side", comment->is_old ? "old" : NULL,
                     "ofTurn", comment->is_of_turn ? json_true() : NULL, "quote",
                     planlatch_text_encode(comment->quote));
}
