#include "plan_text.h"

#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#define WORTHWHILE_BYTES 512
#define TOKENS_MAX 128

void plan_text_deinit(struct plan_text *plan) {
    json_decref(TAKE(plan->text));
    json_decref(TAKE(plan->literal));
}

static struct planlatch_text text_of(const char *line, const jsmntok_t *token) {
    return (struct planlatch_text){line + token->start, (size_t)(token->end - token->start)};
}

/* A value's parent is its key, and a key's is its object. */
static bool is_member(const char *line, const jsmntok_t *tokens, int value, const char *name) {
    const jsmntok_t *key =
        value > 0 && tokens[value].parent > 0 ? &tokens[tokens[value].parent] : NULL;
    return key && key->type == JSMN_STRING && planlatch_text_is(text_of(line, key), name);
}

/* What stands between the quotes; absent if there is no such string among the first tokens. */
static struct planlatch_text find_plan(const char *line, size_t length) {
    jsmntok_t tokens[TOKENS_MAX];
    jsmn_parser parser;
    jsmn_init(&parser);
    jsmn_parse(&parser, line, length, tokens, TOKENS_MAX);
    for (int i = 0; i < (int)parser.toknext; i++) {
        if (tokens[i].type != JSMN_STRING || !is_member(line, tokens, i, "planContent"))
            continue;
        int params = tokens[tokens[i].parent].parent;
        if (is_member(line, tokens, params, "params") && tokens[tokens[params].parent].parent == 0)
            return text_of(line, &tokens[i]);
    }
    return (struct planlatch_text){0};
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

json_t *plan_text_parse_message(const char *line, size_t length, struct plan_text *plan) {
    struct planlatch_text written =
        length >= WORTHWHILE_BYTES ? find_plan(line, length) : (struct planlatch_text){0};
    json_auto_t *text = written.data ? unescape(written) : NULL;
    if (!text)
        return NULL;
    size_t before = (size_t)(written.data - line), rest_length = length - written.length;
    AUTO_FREE char *rest = alloc_check(malloc(rest_length));
    memcpy(mempcpy(rest, line, before), written.data + written.length, rest_length - before);
    json_auto_t *message = planlatch_message_parse(rest, rest_length, NULL);
    if (json_object_set(json_object_get(message, "params"), "planContent", text) < 0)
        return NULL;
    *plan =
        (struct plan_text){TAKE(text), json_stringn_nocheck(written.data - 1, written.length + 2)};
    return TAKE(message);
}
