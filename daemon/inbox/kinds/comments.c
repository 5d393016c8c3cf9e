#include "comments.h"

#include "proto/support/alloc.h"

#include <inttypes.h>
#include <planlatch/framing.h>
#include <string.h>

/* Each comment searches the edit, and the loop may not take long. */
#define SEARCHED_BYTES_MAX ((size_t)16 << 20)

struct numbered_plan {
    struct planlatch_text text;
    bool is_edited;
    const json_t *searched_edit; /* with a line break in front; NULL if it is not searched */
    uint32_t *line_starts;
    int64_t line_count;
};

static struct numbered_plan number_lines(struct planlatch_text text) {
    struct numbered_plan plan = {.text = text};
    struct planlatch_text line, rest = text;
    while (planlatch_text_next_line(&rest, &line))
        plan.line_count++;
    plan.line_starts = alloc_zeroed((size_t)plan.line_count, sizeof *plan.line_starts);
    rest = text;
    for (size_t i = 0; planlatch_text_next_line(&rest, &line); i++)
        plan.line_starts[i] = (uint32_t)(line.data - text.data);
    return plan;
}

/* The line of the edit where the quoted lines start, or 0 unless they are there just once. */
static int64_t line_in_edit(const struct numbered_plan *plan, int64_t first, int64_t last) {
    size_t start = plan->line_starts[first - 1];
    size_t end = last < plan->line_count ? plan->line_starts[last] : plan->text.length;
    json_auto_t *quote = json_pack("s+%", "\n", plan->text.data + start, end - start);
    struct planlatch_text lines = planlatch_text_of_json(quote),
                          text = planlatch_text_of_json(plan->searched_edit);
    const char *at = memmem(text.data, text.length, lines.data, lines.length);
    if (!at || memmem(at + 1, text.length - (size_t)(at + 1 - text.data), lines.data, lines.length))
        return 0;
    int64_t number = 0;
    for (const char *byte = text.data; byte <= at; byte++)
        number += *byte == '\n';
    return number;
}

static void write_place(FILE *out, const struct numbered_plan *plan, int64_t first, int64_t last) {
    int64_t moved = plan->searched_edit ? line_in_edit(plan, first, last) : 0;
    const char *text = moved             ? "the edited plan"
                       : plan->is_edited ? "the plan as it was before the edit"
                                         : "the plan";
    int64_t shift = moved ? moved - first : 0;
    if (first == last)
        fprintf(out, "On line %" PRId64 " of %s:\n", first + shift, text);
    else
        fprintf(out, "On lines %" PRId64 "-%" PRId64 " of %s:\n", first + shift, last + shift,
                text);
}

static void write_quote(FILE *out, const struct numbered_plan *plan, int64_t first, int64_t last) {
    write_place(out, plan, first, last);
    size_t start = plan->line_starts[first - 1];
    struct planlatch_text line, rest = {plan->text.data + start, plan->text.length - start};
    for (; first <= last && planlatch_text_next_line(&rest, &line); first++) {
        fputs("> ", out);
        fwrite(line.data, 1, line.length, out);
        fputc('\n', out);
    }
}

static bool write_comment(FILE *out, const struct numbered_plan *plan, struct comment comment,
                          struct planlatch_error *error) {
    if (ftell(out) > 0)
        fputs("\n\n", out);
    write_quote(out, plan, comment.start_line, comment.end_line);
    fputc('\n', out);
    fwrite(comment.text.data, 1, comment.text.length, out);
    return (size_t)ftell(out) <= PLANLATCH_LINE_MAX ||
           planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                          "the comments and the lines that they quote come to more than %zu MiB",
                          PLANLATCH_LINE_MAX >> 20);
}

json_t *comments_compose(const json_t *comments, struct planlatch_text plan,
                         struct planlatch_text edit, struct planlatch_text feedback,
                         struct planlatch_error *error) {
    struct numbered_plan numbered = number_lines(plan);
    bool searches = edit.data && json_array_size(comments) * edit.length <= SEARCHED_BYTES_MAX;
    json_auto_t *searched = searches ? json_pack("s+%", "\n", edit.data, edit.length) : NULL;
    numbered.is_edited = edit.data != NULL;
    numbered.searched_edit = searched;
    AUTO_FREE char *composed = NULL;
    size_t length;
    FILE *out = alloc_check(open_memstream(&composed, &length));
    if (feedback.length)
        fwrite(feedback.data, 1, feedback.length, out);
    bool ok = comments_check(comments, numbered.line_count, error);
    for (size_t i = 0; ok && i < json_array_size(comments); i++)
        ok = write_comment(out, &numbered, comment_of(json_array_get(comments, i)), error);
    fclose(out);
    free(numbered.line_starts);
    return ok ? alloc_check(json_stringn(composed, length)) : NULL;
}
