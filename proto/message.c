#include <planlatch/framing.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define ESCAPE_LENGTH 6 /* as in \uD83D */

/* Whether the text starts with \uD, then one of `second_digits`, then two more hex digits. */
static bool starts_surrogate(const char *text, const char *end, const char *second_digits) {
    return end - text >= ESCAPE_LENGTH && text[0] == '\\' && text[1] == 'u' &&
           (text[2] == 'd' || text[2] == 'D') && text[3] && strchr(second_digits, text[3]) &&
           isxdigit((unsigned char)text[4]) && isxdigit((unsigned char)text[5]);
}

/* Node writes half a pair when it cuts text, and jansson refuses the whole message for it. */
static bool mend_surrogates(char *text, size_t length) {
    static const char high[] = "89abAB", low[] = "cdefCDEF";
    static const char replacement[ESCAPE_LENGTH] = {'\\', 'u', 'F', 'F', 'F', 'D'};
    const char *end = text + length;
    bool mended = false;
    while (end - text >= ESCAPE_LENGTH && (text = memchr(text, '\\', (size_t)(end - text)))) {
        bool is_high = starts_surrogate(text, end, high);
        if (is_high && starts_surrogate(text + ESCAPE_LENGTH, end, low)) {
            text += ESCAPE_LENGTH;
        } else if (is_high || starts_surrogate(text, end, low)) {
            memcpy(text, replacement, sizeof replacement);
            mended = true;
        }
        text += end - text > 1 ? 2 : 1;
    }
    return mended;
}

static void fail_too_deep(struct planlatch_error *error) {
    planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "the JSON is nested more than %d levels deep",
                   PLANLATCH_NESTING_MAX);
}

json_t *planlatch_json_parse(char *text, size_t length, size_t flags,
                             struct planlatch_error *error) {
    if (length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
        length -= 3;
    }
    flags |= JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_error_t cause;
    json_t *json = json_loadb(text, length, flags, &cause);
    if (!json && mend_surrogates(text, length))
        json = json_loadb(text, length, flags, &cause);

    if (!json && json_error_code(&cause) == json_error_stack_overflow)
        fail_too_deep(error);
    else if (!json)
        planlatch_fail(error, PLANLATCH_ERROR_PARSE, "not valid JSON at line %d, column %d: %s",
                       cause.line, cause.column, cause.text);
    return json;
}

static bool nests_within(json_t *json, int levels) {
    if (!json_is_object(json) && !json_is_array(json))
        return true;
    if (!levels)
        return false;
    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (json, index, member)
        if (!nests_within(member, levels - 1))
            return false;
    json_object_foreach (json, key, member)
        if (!nests_within(member, levels - 1))
            return false;
    return true;
}

json_t *planlatch_message_parse(char *line, size_t length, struct planlatch_error *error) {
    json_t *message = planlatch_json_parse(line, length, JSON_REJECT_DUPLICATES, error);
    if (message && !nests_within(message, PLANLATCH_NESTING_MAX)) {
        fail_too_deep(error);
        json_decref(message);
        return NULL;
    }
    return message;
}

char *planlatch_message_dump(const json_t *message, size_t *length) {
    char *line = json_dumps(message, JSON_COMPACT);
    if (line) {
        *length = strlen(line) + 1;
        line[*length - 1] = '\n';
    }
    return line;
}
