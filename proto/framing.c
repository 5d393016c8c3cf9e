#include <planlatch/framing.h>
#include <planlatch/value.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void planlatch_framer_deinit(struct planlatch_framer *framer) {
    free(framer->data);
    framer->data = NULL;
    framer->start = framer->scanned = framer->end = framer->capacity = 0;
}

size_t planlatch_framer_held(const struct planlatch_framer *framer) {
    return framer->end - framer->start;
}

void planlatch_framer_discard(struct planlatch_framer *framer) {
    planlatch_framer_deinit(framer);
    framer->discarding = true;
}

/* Moves what is held to a buffer of its own size, so that a long line that has been handed out
 * leaves no large buffer behind a short remainder. */
static void compact(struct planlatch_framer *framer) {
    size_t held = planlatch_framer_held(framer);
    if (!held) {
        planlatch_framer_deinit(framer);
    } else if (framer->start) {
        memmove(framer->data, framer->data + framer->start, held);
        framer->scanned -= framer->start;
        framer->start = 0;
        framer->end = held;
        char *smaller = realloc(framer->data, held);
        if (smaller) {
            framer->data = smaller;
            framer->capacity = held;
        }
    }
}

bool planlatch_framer_feed(struct planlatch_framer *framer, const char *bytes, size_t length) {
    if (framer->discarding) {
        const char *newline = memchr(bytes, '\n', length);
        if (!newline)
            return true;
        framer->discarding = false;
        length -= (size_t)(newline - bytes);
        bytes = newline;
    }
    if (!length)
        return true;
    if (length > framer->capacity - framer->end) {
        size_t capacity = framer->end * 2 + length;
        char *larger = realloc(framer->data, capacity);
        if (!larger)
            return false;
        framer->data = larger;
        framer->capacity = capacity;
    }
    memcpy(framer->data + framer->end, bytes, length);
    framer->end += length;
    return true;
}

enum planlatch_frame planlatch_framer_next(struct planlatch_framer *framer, char **line,
                                           size_t *length) {
    while (framer->scanned < framer->end) {
        char *start = framer->data + framer->start;
        char *newline = memchr(framer->data + framer->scanned, '\n', framer->end - framer->scanned);
        char *stop = newline ? newline : framer->data + framer->end;
        *line = start;
        *length = (size_t)(stop - start) - (stop > start && stop[-1] == '\r');
        bool too_long = framer->limit && *length > framer->limit;

        if (newline)
            framer->start = framer->scanned = (size_t)(newline - framer->data) + 1;
        else if (too_long)
            planlatch_framer_discard(framer);
        else
            framer->scanned = framer->end;

        if (too_long)
            return PLANLATCH_FRAME_TOO_LONG;
        if (newline && !planlatch_text_is_blank((struct planlatch_text){*line, *length}))
            return PLANLATCH_FRAME_LINE;
    }
    compact(framer);
    return PLANLATCH_FRAME_NONE;
}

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
