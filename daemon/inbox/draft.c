#include "draft.h"

#include "comments.h"
#include "proto/fields.h"

#include <string.h>

json_t *draft_decode(const json_t *json, struct planlatch_error *error) {
    static const char *const known[] = {"feedback", "comments", "editedPlan", NULL};
    struct fields fields = fields_open(json, "draft", error);
    fields_allow_only(&fields, known);
    json_auto_t *draft = json_object();
    if (fields_text(&fields, "feedback").length)
        json_object_set(draft, "feedback", fields_get(&fields, "feedback"));
    if (fields_text(&fields, "editedPlan").length)
        json_object_set(draft, "editedPlan", fields_get(&fields, "editedPlan"));
    json_t *comments = fields_array(&fields, "comments");
    if (json_array_size(comments))
        json_object_set(draft, "comments", comments);
    return fields.ok && comments_check(comments, INT32_MAX, error) ? json_incref(draft) : NULL;
}

static bool contains(struct planlatch_text text, struct planlatch_text part) {
    return !part.length || (text.data && memmem(text.data, text.length, part.data, part.length));
}

static void merge_feedback(json_t *draft, const json_t *other) {
    struct planlatch_text ours = fields_peek(draft, "feedback");
    struct planlatch_text theirs = fields_peek(other, "feedback");
    if (contains(ours, theirs))
        return;
    fields_put(draft, "feedback",
               contains(theirs, ours) ? planlatch_text_encode(theirs)
                                      : json_pack("s%++%", theirs.data, theirs.length, "\n\n",
                                                  ours.data, ours.length));
}

static bool has_comment(const json_t *comments, const json_t *comment) {
    for (size_t i = 0; i < json_array_size(comments); i++)
        if (json_equal(json_array_get(comments, i), comment))
            return true;
    return false;
}

void draft_merge(json_t *draft, const json_t *other) {
    merge_feedback(draft, other);
    json_auto_t *comments = json_array();
    json_array_extend(comments, json_object_get(draft, "comments"));
    size_t i;
    json_t *comment;
    json_array_foreach (json_object_get(other, "comments"), i, comment)
        if (json_array_size(comments) < COMMENTS_MAX && !has_comment(comments, comment))
            json_array_append(comments, comment);
    if (json_array_size(comments))
        json_object_set(draft, "comments", comments);
    if (!json_object_get(draft, "editedPlan"))
        fields_put(draft, "editedPlan", json_incref(json_object_get(other, "editedPlan")));
}
