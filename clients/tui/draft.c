#include "draft.h"

#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#define SAVE_DELAY_MS 150

json_t *draft_comments_to_change(struct draft *draft) {
    if (!json_object_get(draft->body, "comments"))
        json_object_set_new(draft->body, "comments", json_array());
    return json_object_get(draft->body, "comments");
}

void draft_changed(struct draft *draft) {
    if (draft->purpose)
        return;
    draft->is_unsaved = true;
    if (draft->save_at == DEADLINE_NEVER)
        draft->save_at = deadline_in(SAVE_DELAY_MS);
}

void draft_replace_new(struct draft *draft, json_t *body) {
    json_decref(draft->body);
    draft->body = body;
    draft->typed_comment = NULL;
    draft_changed(draft);
}

json_t *draft_copy(const struct draft *draft) {
    json_auto_t *sent = json_copy(draft->body);
    json_object_del(sent, "read");
    if (!json_array_size(draft_comments(draft)))
        json_object_del(sent, "comments");
    return json_deep_copy(sent);
}

json_t *draft_comments(const struct draft *draft) {
    return json_object_get(draft->body, "comments");
}

const json_t *draft_read_marks(const struct draft *draft) {
    return json_object_get(draft->body, "read");
}

static void set_read_mark(struct draft *draft, const char *mark, bool is_read) {
    if (!draft_read_marks(draft))
        json_object_set_new(draft->body, "read", json_object());
    json_t *marks = json_object_get(draft->body, "read");
    if (is_read)
        json_object_set_new(marks, mark, json_true());
    else
        json_object_del(marks, mark);
    if (!json_object_size(marks))
        json_object_del(draft->body, "read");
    draft_changed(draft);
}

bool draft_flip_read_mark(struct draft *draft, const char *mark) {
    bool is_read = !fields_is_true(draft_read_marks(draft), mark);
    set_read_mark(draft, mark, is_read);
    return is_read;
}

struct planlatch_text draft_edit(const struct draft *draft) {
    return fields_peek(draft->body, "editedPlan");
}

void draft_set_text(struct draft *draft, const char *member, struct planlatch_text text) {
    if (!text.length && !json_object_get(draft->body, member))
        return;
    if (text.length)
        fields_put_text(draft->body, member, text);
    else
        json_object_del(draft->body, member);
    draft_changed(draft);
}

struct planlatch_text draft_field(const struct draft *draft, int field) {
    AUTO_FREE char *name = alloc_format("%d", field);
    struct planlatch_text text = field == DRAFT_FEEDBACK
                                     ? fields_peek(draft->body, "feedback")
                                     : fields_peek(json_object_get(draft->body, "texts"), name);
    return text.data ? text : planlatch_text_of("");
}

void draft_set_field(struct draft *draft, int field, struct planlatch_text text) {
    if (field == DRAFT_FEEDBACK) {
        draft_set_text(draft, "feedback", text);
        return;
    }
    AUTO_FREE char *name = alloc_format("%d", field);
    json_auto_t *texts = json_object();
    json_object_update(texts, json_object_get(draft->body, "texts"));
    json_object_del(texts, name);
    if (text.length)
        fields_put_text(texts, name, text);
    json_object_del(draft->body, "texts");
    if (json_object_size(texts))
        json_object_set(draft->body, "texts", texts);
    draft_changed(draft);
}

json_t *draft_add_comment(struct draft *draft, struct comment comment) {
    comment.text = planlatch_text_of("");
    json_t *added = comment_encode(&comment);
    json_array_append_new(draft_comments_to_change(draft), added);
    return added;
}

void draft_remove_comment(struct draft *draft, const json_t *comment) {
    json_t *comments = draft_comments_to_change(draft);
    for (size_t i = 0; i < json_array_size(comments); i++)
        if (json_array_get(comments, i) == comment)
            json_array_remove(comments, i);
    draft_changed(draft);
}

void draft_keep_only_edit(struct draft *draft) {
    draft_replace_new(draft,
                      json_pack("{sO*}", "editedPlan", json_object_get(draft->body, "editedPlan")));
}

bool draft_has_feedback(const struct draft *draft) {
    return !planlatch_text_is_blank(draft_field(draft, DRAFT_FEEDBACK));
}

bool draft_has_words(const struct draft *draft) {
    return json_array_size(draft_comments(draft)) || json_object_get(draft->body, "texts") ||
           draft_has_feedback(draft);
}

bool draft_is_empty(const struct draft *draft) {
    return !draft_has_words(draft) && !draft_edit(draft).length;
}

void draft_keep_saved_edit(struct draft *draft) {
    /* The daemon keeps an edit that a change was not made from. */
    json_object_del(draft->base, "editedPlan");
}

/* Borrows the element that equals `wanted`; NULL for none. */
static const json_t *find_equal(const json_t *array, const json_t *wanted) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), wanted))
            return json_array_get(array, i);
    return NULL;
}

/* `next` has what was saved, so it gets only what has changed since. */
static void hand_on_comments_and_marks(const struct draft *draft, struct draft *next) {
    const json_t *saved = json_object_get(draft->base, "comments"), *each;
    size_t i;
    json_array_foreach (saved, i, each)
        if (!find_equal(draft_comments(draft), each))
            draft_remove_comment(next, find_equal(draft_comments(next), each));
    json_array_foreach (draft_comments(draft), i, each)
        if (!find_equal(saved, each) && !find_equal(draft_comments(next), each))
            json_array_append_new(draft_comments_to_change(next), json_deep_copy(each));
    const char *mark;
    json_object_foreach (json_object_get(draft->base, "read"), mark, each)
        if (!json_object_get(draft_read_marks(draft), mark))
            set_read_mark(next, mark, false);
    json_object_foreach (json_object_get(draft->body, "read"), mark, each)
        set_read_mark(next, mark, true);
    draft_changed(next);
}

void draft_hand_on(struct draft *draft, struct draft *next) {
    struct planlatch_text mine = draft_field(draft, DRAFT_FEEDBACK),
                          moved = draft_field(next, DRAFT_FEEDBACK);
    AUTO_BUFFER struct buffer words = {0};
    if (moved.length && !planlatch_text_equal(moved, mine) &&
        !planlatch_text_equal(moved, fields_peek(draft->base, "feedback"))) {
        buffer_add(&words, moved); /* they are another window's */
        buffer_add_string(&words, mine.length ? "\n" : "");
    }
    buffer_add(&words, mine);
    draft_set_field(next, DRAFT_FEEDBACK, buffer_text(&words));
    hand_on_comments_and_marks(draft, next);
    draft->is_unsaved = false;
    draft->save_at = DEADLINE_NEVER;
}

void draft_put_back(struct draft *draft, const json_t *part) {
    json_array_extend(draft_comments_to_change(draft), json_object_get(part, "comments"));
    fields_put_text(draft->body, "editedPlan", fields_peek(part, "editedPlan"));
    draft_changed(draft);
}

void draft_drop_sent(struct draft *draft, const json_t *sent) {
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)sent, name, value)
        if (json_equal(json_object_get(draft->body, name), value) && !draft->typed_comment)
            draft_set_text(draft, name, planlatch_text_of(""));
    json_object_foreach (json_object_get(sent, "texts"), name, value)
        if (json_equal(json_object_get(json_object_get(draft->body, "texts"), name), value))
            draft_set_field(draft, (int)strtol(name, NULL, 10), planlatch_text_of(""));
}

static void add_section(struct buffer *out, const char *heading, struct planlatch_text text) {
    if (!text.length)
        return;
    buffer_add_string(out, heading);
    buffer_add(out, text);
    buffer_add_string(out, "\n\n");
}

char *draft_text(const struct draft *draft) {
    struct buffer out = {0};
    add_section(&out, "", fields_peek(draft->body, "feedback"));
    size_t i;
    const char *part;
    const json_t *comment, *words;
    json_object_foreach (json_object_get(draft->body, "texts"), part, words)
        add_section(&out, "", planlatch_text_of_json(words));
    json_array_foreach (draft_comments(draft), i, comment) {
        AUTO_FREE char *lines = word_comment_place(comment);
        AUTO_FREE char *heading = alloc_format("On %s: ", lines);
        add_section(&out, heading, comment_of(comment).text);
    }
    add_section(&out, "Edited plan:\n", draft_edit(draft));
    return buffer_take(&out);
}
