#include "merge.h"

#include "merge_text.h"
#include "proto/fields.h"
#include "proto/items/comment.h"
#include "proto/support/cleanup.h"

static size_t index_of(const json_t *array, const json_t *value) {
    size_t i = 0;
    while (i < json_array_size(array) && !json_equal(json_array_get(array, i), value))
        i++;
    return i;
}

static bool has(const json_t *array, const json_t *value) {
    return index_of(array, value) < json_array_size(array);
}

static bool is_same(const json_t *a, const json_t *b) {
    return a == b || json_equal(a, b);
}

/* One member of the three drafts. */
struct member {
    json_t *stored, *before, *after;
};

static struct member member_of(const json_t *stored, struct draft_change change, const char *name) {
    return (struct member){json_object_get(stored, name), json_object_get(change.before, name),
                           json_object_get(change.after, name)};
}

static json_t *merge_comments(struct member comments) {
    json_t *merged = json_array(), *comment;
    size_t i;
    json_array_foreach (comments.after, i, comment)
        if (has(comments.stored, comment) || !has(comments.before, comment))
            json_array_append(merged, comment);
    json_array_foreach (comments.stored, i, comment)
        if (!has(comments.before, comment) && !has(comments.after, comment))
            json_array_append(merged, comment);
    return merged;
}

/* NULL if it comes out empty. */
static json_t *merge_typed(struct member typed) {
    json_auto_t *text =
        merge_text(planlatch_text_of_json(typed.stored), planlatch_text_of_json(typed.before),
                   planlatch_text_of_json(typed.after));
    return json_string_length(text) ? TAKE(text) : NULL;
}

static json_t *merge_texts(struct member texts) {
    json_auto_t *names = json_object();
    json_auto_t *merged = json_object();
    json_object_update(names, texts.stored);
    json_object_update(names, texts.after);
    const char *name;
    json_t *text;
    json_object_foreach (names, name, text)
        fields_put_new(merged, name,
                       merge_typed(member_of(
                           texts.stored, (struct draft_change){texts.before, texts.after}, name)));
    return json_object_size(merged) ? TAKE(merged) : NULL;
}

static json_t *merge_marks(struct member marks) {
    json_auto_t *merged = json_object();
    json_object_update(merged, marks.stored);
    const char *name;
    json_t *value;
    json_object_foreach (marks.before, name, value)
        if (!fields_is_true(marks.after, name))
            json_object_del(merged, name);
    json_object_foreach (marks.after, name, value)
        if (json_is_true(value) && !fields_is_true(marks.before, name))
            json_object_set(merged, name, value);
    return json_object_size(merged) ? TAKE(merged) : NULL;
}

static json_t *merge_edit(struct member edit, json_t *displaced) {
    if (is_same(edit.before, edit.after))
        return edit.stored;
    /* The window's own earlier edit may have been displaced meanwhile. */
    json_array_remove(displaced, index_of(displaced, edit.before));
    json_array_remove(displaced, index_of(displaced, edit.after));
    if (!edit.stored || is_same(edit.stored, edit.before) || is_same(edit.stored, edit.after))
        return edit.after;
    if (edit.after && !has(displaced, edit.stored))
        json_array_append(displaced, edit.stored);
    return edit.after ? edit.after : edit.stored;
}

json_t *merge_change(const json_t *stored, struct draft_change change, json_t *displaced,
                     struct planlatch_error *error) {
    json_auto_t *comments = merge_comments(member_of(stored, change, "comments"));
    if (!comments_check(comments, COMMENTS_ANYWHERE, error))
        return NULL;
    struct member choice = member_of(stored, change, "choice");
    return json_pack("{so* so* so* sO* sO* sO*}", "read",
                     merge_marks(member_of(stored, change, "read")), "feedback",
                     merge_typed(member_of(stored, change, "feedback")), "texts",
                     merge_texts(member_of(stored, change, "texts")), "editedPlan",
                     merge_edit(member_of(stored, change, "editedPlan"), displaced), "comments",
                     json_array_size(comments) ? comments : NULL, "choice",
                     is_same(choice.before, choice.after) ? choice.stored : choice.after);
}
