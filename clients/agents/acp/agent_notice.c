#include "agent_notice.h"

#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

static struct planlatch_text text_of(const json_t *update) {
    return fields_peek(json_object_get(update, "content"), "text");
}

bool agent_notice_is_marked(const json_t *update) {
    const json_t *claudes = json_object_get(json_object_get(update, "_meta"), "claudeCode");
    return fields_is(update, "sessionUpdate", "notice") ||
           fields_is(claudes, "kind", "informational") ||
           string_after(text_of(update).data, "[MODE_UPDATE] ");
}

/* Takes off the marks of a Markdown quotation, and the blanks that break its lines. */
static void add_unquoted(struct buffer *out, struct planlatch_text text) {
    text = planlatch_text_trim(text);
    bool is_quoted = text.length && *text.data == '>';
    for (struct planlatch_text line; planlatch_text_next_line(&text, &line);) {
        if (is_quoted && line.length && *line.data == '>')
            line = planlatch_text_trim((struct planlatch_text){line.data + 1, line.length - 1});
        buffer_add(out, line);
        buffer_add_string(out, "\n");
    }
}

char *agent_notice_block_reason(const json_t *update) {
    static const char *const openings[] = {
        "**Warning:** UserPromptSubmit operation blocked by hook:",
        "UserPromptSubmit operation blocked by hook:", "✗ **UserPromptSubmit blocked**:"};
    AUTO_BUFFER struct buffer text = {0};
    if (fields_is(update, "sessionUpdate", "notice")) {
        add_unquoted(&text, fields_peek(update, "title"));
        add_unquoted(&text, fields_peek(update, "description"));
    } else if (fields_is(update, "sessionUpdate", "agent_message_chunk")) {
        add_unquoted(&text, text_of(update));
    }
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *reason = string_after(text.data, openings[i]);
        if (!reason)
            continue;
        const char *end = strstr(reason, "\nOriginal prompt: ");
        return alloc_string(planlatch_text_trim(
            (struct planlatch_text){reason, end ? (size_t)(end - reason) : strlen(reason)}));
    }
    return NULL;
}
