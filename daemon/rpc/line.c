#include "line.h"

#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#define WORTHWHILE_BYTES 512
#define TOKENS_BEFORE_PLAN 128
#define TOKENS_BEFORE_ID 16384

/* The token of the value at a path of names, among the line's first tokens; else an empty one. */
static jsmntok_t find(const char *line, size_t length, const char *const *path, size_t tokens_max) {
    AUTO_FREE jsmntok_t *tokens = alloc_zeroed(tokens_max, sizeof *tokens);
    const char *object = memchr(line, '{', length); /* past any BOM */
    jsmn_parser parser = {.pos = (unsigned)(object ? (size_t)(object - line) : length),
                          .toksuper = -1};
    jsmn_parse(&parser, line, length, tokens, (unsigned)tokens_max);
    for (int key = 1, holder = 0; key + 1 < (int)parser.toknext; key++) {
        struct planlatch_text name = {line + tokens[key].start,
                                      (size_t)(tokens[key].end - tokens[key].start)};
        if (tokens[key].parent != holder || tokens[holder].type != JSMN_OBJECT ||
            tokens[key].type != JSMN_STRING || !planlatch_text_is(name, *path))
            continue;
        holder = key + 1;
        if (!*++path)
            return tokens[holder];
    }
    return (jsmntok_t){0};
}

/* NULL for anything that needs more than this: \u, a bare control character, or bad UTF-8. */
static json_t *unescape(struct planlatch_text written) {
    static const char meanings[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                       ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    AUTO_FREE char *text = alloc_check(malloc(written.length + 1));
    size_t length = 0;
    unsigned char all_bits = 0;
    for (size_t i = 0; i < written.length; i++) {
        unsigned char byte = (unsigned char)written.data[i];
        if (byte < ' ')
            return NULL;
        if (byte == '\\' && !(byte = (unsigned char)meanings[(unsigned char)written.data[++i]]))
            return NULL;
        all_bits |= byte;
        text[length++] = (char)byte;
    }
    return all_bits < 0x80 ? json_stringn_nocheck(text, length) : json_stringn(text, length);
}

/* Lets jansson parse the line without the plan's text. False for a line that it cannot do so. */
static bool parse_around_plan(const char *line, size_t length, struct parsed_line *parsed) {
    jsmntok_t token =
        find(line, length, (const char *[]){"params", "planContent", NULL}, TOKENS_BEFORE_PLAN);
    struct planlatch_text written = {line + token.start, (size_t)(token.end - token.start)};
    json_auto_t *plan = token.type == JSMN_STRING ? unescape(written) : NULL;
    if (!plan)
        return false;
    size_t before = (size_t)token.start, rest_length = length - written.length;
    AUTO_FREE char *rest = alloc_check(malloc(rest_length));
    memcpy(mempcpy(rest, line, before), line + token.end, rest_length - before);
    json_auto_t *message = planlatch_message_parse(rest, rest_length, NULL);
    if (json_object_set(json_object_get(message, "params"), "planContent", plan) < 0)
        return false;
    *parsed =
        (struct parsed_line){TAKE(message), NULL, plan, {written.data - 1, written.length + 2}};
    return true;
}

/* Takes a number that is the id out of the line, and leaves 0 there. */
static char *take_number_id(char *line, size_t length) {
    jsmntok_t token = find(line, length, (const char *[]){"id", NULL}, TOKENS_BEFORE_ID);
    char *text = line + token.start;
    size_t size = token.type == JSMN_PRIMITIVE ? (size_t)(token.end - token.start) : 0;
    json_auto_t *number = json_loadb(text, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    if (!json_is_real(number) || size > ID_BYTES_MAX)
        return NULL;
    char *id = alloc_string((struct planlatch_text){text, size});
    memset(text, ' ', size);
    *text = '0';
    return id;
}

struct parsed_line line_parse(char *line, size_t length, struct planlatch_error *error) {
    struct parsed_line parsed = {0};
    if (length < WORTHWHILE_BYTES || !parse_around_plan(line, length, &parsed))
        parsed.message = planlatch_message_parse(line, length, error);
    const json_t *id = json_object_get(parsed.message, "id");
    if (parsed.message ? json_is_real(id) : strstr(error->message, "too big") != NULL)
        parsed.id = take_number_id(line, length);
    if (parsed.id && !parsed.message)
        parsed.message = planlatch_message_parse(line, length, error);
    if (!parsed.id && (json_is_number(id) || json_is_null(id) ||
                       (json_is_string(id) && json_string_length(id) <= ID_BYTES_MAX)))
        parsed.id = alloc_json(id);
    return parsed;
}

void parsed_line_deinit(struct parsed_line *parsed) {
    json_decref(parsed->message);
    free(parsed->id);
}
