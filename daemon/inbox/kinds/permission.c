/* The rules for permission prompts. */
#include "kinds.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"

#include <string.h>

/* With "allow once", each then has a digit for its key. */
#define GRANTS_MAX 8
#define BLANKS_MAX 8

/* A file's old text beside its new one. */
#define PREVIEW_BYTES_MAX (2 * ASK_BYTES_MAX)

/* "Bash: make test", with a mark where the detail goes on. */
static json_t *default_summary(const json_t *ask) {
    struct planlatch_text detail = planlatch_text_trim(fields_peek(ask, "detail"));
    struct planlatch_text start = summary_of_plain(detail);
    AUTO_FREE char *tool = alloc_string(summary_of_plain(fields_peek(ask, "tool")));
    AUTO_FREE char *line = alloc_string(start);
    /* Blanks or a CR at the end of a line change what a command does. */
    const char *end = *line && fields_is(ask, "format", "command") ? start.data + start.length : "";
    size_t blanks = strspn(end, " \t\r");
    int kept = end[blanks] && end[blanks] != '\n' ? 0
               : blanks > BLANKS_MAX              ? BLANKS_MAX
                                                  : (int)blanks;
    return json_sprintf("%s%s%s%.*s%s", tool, *line || !*tool ? ": " : "", line, kept, end,
                        planlatch_text_is(detail, line) ? "" : " …");
}

static json_t *decode_ask(struct fields *params) {
    static const char *const formats[] = {NULL, "command", "diff", "text"};
    struct fields ask = kinds_open_ask(params);
    json_auto_t *copy = json_object();
    fields_words(&ask, "tool");
    fields_require(&ask, "detail");
    fields_choice(&ask, "format", formats, COUNT_OF(formats));
    fields_copy_texts(&ask, (const char *[]){"tool", "detail", "format", NULL}, copy);
    kinds_copy_options(&ask, (const char *[]){"id", "label", "note", NULL}, 2, GRANTS_MAX, copy);
    if (!ask.ok)
        return NULL;
    struct planlatch_text summary = fields_text(params, "summary");
    struct planlatch_text preview = fields_text(params, "preview");
    if (preview.length > PREVIEW_BYTES_MAX)
        fields_refuse(params, PLANLATCH_ERROR_TOO_LARGE, "preview is larger than %zu MiB",
                      PREVIEW_BYTES_MAX >> 20);
    return json_pack("{so sO sO*}", "summary",
                     planlatch_text_is_blank(summary) ? default_summary(copy)
                                                      : planlatch_text_encode(summary),
                     "ask", copy, "preview", preview.length ? fields_get(params, "preview") : NULL);
}

static json_t *decode_answer(struct fields *answer, const json_t *ask) {
    if (ask) {
        fields_allow_only(answer, (const char *[]){"allowed", "optionId", "feedback", NULL});
        fields_require(answer, "allowed");
        struct planlatch_text option_id = fields_text(answer, "optionId");
        if (option_id.data && !fields_boolean(answer, "allowed"))
            fields_fail(answer, "optionId", "needs allowed to be true");
        if (option_id.data && !kinds_has_option(json_object_get(ask, "options"), "id", option_id))
            fields_fail(answer, "optionId", "is not one of the prompt's options");
    }
    json_t *copy = json_object();
    fields_put_flag(copy, "allowed", fields_flag(answer, "allowed"));
    fields_copy_texts(answer, (const char *[]){"optionId", "feedback", NULL}, copy);
    return copy;
}

const struct kind_rules permission_rules = {.decode_ask = decode_ask,
                                            .decode_answer = decode_answer};
