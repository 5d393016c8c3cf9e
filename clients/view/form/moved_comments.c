#include "moved_comments.h"

#include "clients/base/text/buffer.h"
#include "clients/base/text/diff.h"
#include "form.h"
#include "proto/fields.h"
#include "proto/items/comment.h"

static void add_paragraph(struct buffer *feedback, struct planlatch_text text) {
    if (feedback->length && text.length)
        buffer_add_string(feedback, "\n\n");
    buffer_add(feedback, text);
}

static void move_comment(struct comment comment, const struct diff *diff, const char *old_name,
                         json_t *comments, struct buffer *feedback) {
    /* One on the work has its own quote, and no lines of a plan. */
    if (comment.path.length) {
        json_array_append_new(comments, comment_encode(&comment));
        return;
    }
    AUTO_BUFFER struct buffer quote = {0};
    int new_first = 0, new_last = 0;
    bool intact = true;
    for (const struct diff_line *line = diff->lines; line < diff->lines + diff->count; line++) {
        if (line->old_number < comment.start_line || line->old_number > comment.end_line)
            continue;
        intact &= line->new_number != 0;
        new_first = new_first ? new_first : line->new_number;
        new_last = line->new_number;
        buffer_add_string(&quote, "> ");
        buffer_add(&quote, line->text);
        buffer_add_string(&quote, "\n");
    }
    if (intact && new_first) {
        json_array_append_new(
            comments, comment_encode(&(struct comment){new_first, new_last, .text = comment.text}));
        return;
    }
    add_paragraph(feedback, planlatch_text_of("On these lines of "));
    buffer_add_format(feedback, "%s:\n", old_name);
    buffer_add(feedback, buffer_text(&quote));
    buffer_add_string(feedback, "\n");
    buffer_add(feedback, comment.text);
}

static void move_words(const json_t *from, struct planlatch_text from_plan, const char *old_name,
                       json_t *into, struct planlatch_text into_plan) {
    AUTO_BUFFER struct buffer feedback = {0};
    add_paragraph(&feedback, fields_peek(into, "feedback"));
    add_paragraph(&feedback, fields_peek(from, "feedback"));
    json_auto_t *comments = json_array();
    json_array_extend(comments, json_object_get(into, "comments"));

    AUTO_DIFF struct diff diff = diff_of(from_plan, into_plan);
    size_t i;
    json_t *comment;
    json_array_foreach (json_object_get(from, "comments"), i, comment)
        move_comment(comment_of(comment), &diff, old_name, comments, &feedback);
    if (feedback.length)
        fields_put_text(into, "feedback", buffer_text(&feedback));
    if (json_array_size(comments))
        json_object_set(into, "comments", comments);
}

void draft_move_to_revision(const json_t *from, struct planlatch_text from_plan, json_t *into,
                            struct planlatch_text into_plan) {
    move_words(from, from_plan, "an earlier revision", into, into_plan);
}

json_t *draft_sent_on_final_text(const json_t *record) {
    json_auto_t *sent = form_draft_sent(record);
    if (!json_array_size(json_object_get(sent, "comments")) || !json_object_get(sent, "editedPlan"))
        return TAKE(sent);
    json_t *moved = json_object();
    move_words(sent, fields_peek(record, "planContent"), "the plan before the edit", moved,
               fields_peek(record, "editedPlan"));
    return moved;
}
