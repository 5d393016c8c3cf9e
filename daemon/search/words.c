#include "words.h"

#include "proto/fields.h"
#include "proto/items/members.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <utf8proc.h>

/* The first byte of any character from U+0800 on. */
#define FIRST_OF_THREE_BYTES 0xE0

/* Chinese, Japanese and Korean are the wide letters. The ranges are Thai to Burmese, and Khmer. */
static bool stands_alone(utf8proc_int32_t character) {
    return utf8proc_charwidth(character) == 2 || (character >= 0xE00 && character <= 0x109F) ||
           (character >= 0x1780 && character <= 0x17FF);
}

void words_write(FILE *out, struct planlatch_text text) {
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.data;
    size_t written = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (bytes[at] < FIRST_OF_THREE_BYTES)
            continue;
        utf8proc_int32_t character;
        utf8proc_ssize_t length =
            utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(text.length - at), &character);
        if (length < 0 || !stands_alone(character))
            continue;
        fwrite(bytes + written, 1, at - written, out);
        fprintf(out, " %.*s ", (int)length, text.data + at);
        written = at + (size_t)length;
    }
    if (written < text.length)
        fwrite(bytes + written, 1, text.length - written, out);
    fputc(' ', out);
}

static void write_texts(FILE *out, json_t *json) {
    /* These hold the protocol's own words. */
    static const char *const unsearched[] = {
        NULL,   "format",          "id",     "optionId", "selectedAction",
        "kind", "no_verdict_kind", "status", "side"};
    const char *name;
    size_t i;
    json_t *value;
    if (json_is_string(json))
        words_write(out, planlatch_text_of_json(json));
    json_array_foreach (json, i, value)
        write_texts(out, value);
    json_object_foreach (json, name, value)
        if (!fields_name_index(planlatch_text_of(name), unsearched, COUNT_OF(unsearched)))
            write_texts(out, value);
}

char *words_of(const json_t *record, const struct planlatch_text *texts, size_t count,
               size_t *length) {
    char *words = NULL;
    FILE *out = alloc_check(open_memstream(&words, length));
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_SEARCHED, &i));)
        write_texts(out, json_object_get(record, name));
    /* The project's own name, since the folders above it are the same for nearly every record. */
    words_write(out, text_folder_name(fields_peek(record, "cwd")));
    for (size_t i = 0; i < count; i++)
        words_write(out, texts[i]);
    fclose(out);
    return alloc_check(words);
}
