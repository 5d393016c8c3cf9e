#include "merge.h"

#include "proto/comment.h"
#include "proto/fields.h"

#include <string.h>

/* By whole lines, since part of a line can say the opposite: "delete it", "do not delete it". */
static bool has_lines(struct planlatch_text text, struct planlatch_text lines) {
    if (!lines.length)
        return true;
    json_auto_t *whole = json_pack("s+%+", "\n", text.data ? text.data : "", text.length, "\n");
    json_auto_t *part = json_pack("s+%+", "\n", lines.data, lines.length, "\n");
    return memmem(json_string_value(whole), json_string_length(whole), json_string_value(part),
                  json_string_length(part));
}

static void merge_feedback(json_t *draft, const json_t *earlier) {
    struct planlatch_text ours = fields_peek(draft, "feedback");
    struct planlatch_text theirs = fields_peek(earlier, "feedback");
    if (has_lines(ours, theirs))
        return;
    fields_put_new(draft, "feedback",
                   has_lines(theirs, ours) ? planlatch_text_encode(theirs)
                                           : json_pack("s%++%", theirs.data, theirs.length, "\n\n",
                                                       ours.data, ours.length));
}

static void add_once(json_t *array, json_t *value) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), value))
            return;
    json_array_append(array, value);
}

bool merge_drafts(json_t *draft, const json_t *earlier, json_t *displaced,
                  struct planlatch_error *error) {
    merge_feedback(draft, earlier);

    json_t *our_edit = json_object_get(draft, "editedPlan");
    json_t *their_edit = json_object_get(earlier, "editedPlan");
    if (!our_edit)
        fields_put_new(draft, "editedPlan", json_incref(their_edit));
    else if (their_edit && !json_equal(our_edit, their_edit))
        add_once(displaced, their_edit);

    json_auto_t *comments = json_array();
    json_array_extend(comments, json_object_get(draft, "comments"));
    size_t i;
    json_t *comment;
    json_array_foreach (json_object_get(earlier, "comments"), i, comment)
        add_once(comments, comment);
    if (json_array_size(comments))
        json_object_set(draft, "comments", comments);
    return comments_check(comments, INT32_MAX, error);
}
