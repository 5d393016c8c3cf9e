#include "jsonc.h"

#include "clients/base/system/file.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <ctype.h>
#include <planlatch/framing.h>
#include <string.h>

#define BOM "\xEF\xBB\xBF"

static char *past_string(char *at) {
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

/* 0 where none starts, or where one never ends. */
static size_t comment_length(const char *at) {
    if (strncmp(at, "//", 2) == 0)
        return strcspn(at, "\r\n");
    const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - at) : 0;
}

/* Line ends stay, so that an error names the right line. */
static char *blank(char *at, size_t length) {
    for (; length--; at++)
        if (*at != '\n' && *at != '\r')
            *at = ' ';
    return at;
}

struct jsonc jsonc_scan(struct planlatch_text text) {
    struct jsonc jsonc = {.plain = alloc_string(text)};
    jsonc.extras = string_after(jsonc.plain, BOM) ? JSONC_BOM : 0;
    char *at = blank(jsonc.plain, jsonc.extras ? strlen(BOM) : 0);
    char *last = NULL, *comma_after_value = NULL;
    while (*at) {
        size_t comment = comment_length(at);
        if (comment) {
            buffer_add(&jsonc.comments, (struct planlatch_text){at, comment});
            jsonc.extras |= JSONC_COMMENTS;
            at = blank(at, comment);
        } else if (*at == '/') {
            break; /* the parser will name the place */
        } else if (isspace((unsigned char)*at)) {
            at++;
        } else {
            if (comma_after_value && (*at == '}' || *at == ']')) {
                *comma_after_value = ' ';
                jsonc.extras |= JSONC_TRAILING_COMMAS;
            }
            comma_after_value = *at == ',' && last && !strchr("{[,", *last) ? at : NULL;
            last = at;
            at = *at == '"' ? past_string(at) : at + 1;
        }
    }
    return jsonc;
}

void jsonc_deinit(struct jsonc *jsonc) {
    free(jsonc->plain);
    buffer_deinit(&jsonc->comments);
}

json_t *jsonc_parse(struct planlatch_text text, struct planlatch_error *error) {
    AUTO_JSONC struct jsonc jsonc = jsonc_scan(text);
    if (strspn(jsonc.plain, " \t\r\n") == text.length)
        return json_object();
    if (memchr(text.data, '\0', text.length)) {
        planlatch_fail(error, PLANLATCH_ERROR_PARSE, "not UTF-8 (it may be UTF-16)");
        return NULL;
    }
    json_auto_t *json =
        planlatch_json_parse(jsonc.plain, text.length, JSON_REJECT_DUPLICATES, error);
    if (json && !json_is_object(json))
        planlatch_fail(error, PLANLATCH_ERROR_PARSE, "not a JSON object");
    return json_is_object(json) ? TAKE(json) : NULL;
}

json_t *jsonc_read(const char *path) {
    AUTO_CONTENTS struct file_contents text = {0};
    return file_read_regular(path, PLANLATCH_LINE_MAX, &text) ? jsonc_parse(file_text(&text), NULL)
                                                              : NULL;
}
