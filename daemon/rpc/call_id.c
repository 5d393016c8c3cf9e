#include "call_id.h"

#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#define TOKENS_MAX 16384

/* Takes a number that is the id out of the line, and leaves 0 there. */
static json_t *take_number(char *line, size_t length) {
    AUTO_FREE jsmntok_t *tokens = alloc_zeroed(TOKENS_MAX, sizeof *tokens);
    char *object = memchr(line, '{', length); /* past any BOM */
    jsmn_parser parser;
    jsmn_init(&parser);
    if (object)
        jsmn_parse(&parser, object, length - (size_t)(object - line), tokens, TOKENS_MAX);
    for (const jsmntok_t *key = tokens + 1; key + 1 < tokens + parser.toknext; key++) {
        if (key->parent != 0 || key->end - key->start != 2 ||
            memcmp(object + key->start, "id", 2) != 0 || key[1].type != JSMN_PRIMITIVE)
            continue;
        char *text = object + key[1].start;
        size_t size = (size_t)(key[1].end - key[1].start);
        json_auto_t *number =
            json_loadb(text, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
        if (!json_is_real(number) || size > CALL_ID_BYTES_MAX)
            return NULL;
        json_t *kept = json_pack("[s%]", text, size);
        memset(text, ' ', size);
        *text = '0';
        return kept;
    }
    return NULL;
}

json_t *call_id_parse_message(char *line, size_t length, json_t **kept_id,
                              struct planlatch_error *error) {
    json_t *message = planlatch_message_parse(line, length, error);
    if (message ? json_is_real(json_object_get(message, "id"))
                : strstr(error->message, "too big") != NULL)
        *kept_id = take_number(line, length);
    return message || !*kept_id ? message : planlatch_message_parse(line, length, error);
}

char *call_id_text(const json_t *id) {
    if (json_is_array(id))
        return alloc_string(planlatch_text_of_json(json_array_get(id, 0)));
    return alloc_check(json_dumps(id ? id : json_null(), JSON_ENCODE_ANY));
}
