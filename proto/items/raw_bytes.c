#include "raw_bytes.h"

#include <stdlib.h>

unsigned char raw_bytes_first(struct planlatch_text encoded) {
    const unsigned char *bytes = (const unsigned char *)encoded.data;
    if (encoded.length < RAW_BYTE_SIZE || bytes[0] != 0xF4 || bytes[1] != 0x8F || bytes[2] < 0xBE)
        return 0;
    return (unsigned char)(bytes[2] << 6 | (bytes[3] & 0x3F));
}

/* The size of the character that a text starts with; 0 if that is not UTF-8. */
static size_t character_size(struct planlatch_text text) {
    unsigned char first = (unsigned char)text.data[0];
    if (first < 0x80)
        return 1;
    size_t size = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    json_auto_t *checked = size <= text.length ? json_stringn(text.data, size) : NULL;
    return checked ? size : 0;
}

json_t *raw_bytes_encode(struct planlatch_text bytes) {
    char *encoded = NULL;
    size_t length, written = 0;
    FILE *out = open_memstream(&encoded, &length);
    if (!out)
        return NULL;
    for (size_t at = 0; at < bytes.length;) {
        struct planlatch_text rest = {bytes.data + at, bytes.length - at};
        size_t size = character_size(rest);
        if (size && !raw_bytes_first(rest)) {
            at += size;
            continue;
        }
        unsigned char byte = (unsigned char)bytes.data[at];
        fwrite(bytes.data + written, 1, at - written, out);
        fprintf(out, "\xF4\x8F%c%c", 0xBC | byte >> 6, 0x80 | (byte & 0x3F));
        written = ++at;
    }
    if (written < bytes.length)
        fwrite(bytes.data + written, 1, bytes.length - written, out);
    json_t *string = fclose(out) == 0 ? json_stringn_nocheck(encoded, length) : NULL;
    free(encoded);
    return string;
}

void raw_bytes_write(FILE *out, struct planlatch_text encoded) {
    for (size_t at = 0; at < encoded.length;) {
        unsigned char byte =
            raw_bytes_first((struct planlatch_text){encoded.data + at, encoded.length - at});
        fputc(byte ? byte : encoded.data[at], out);
        at += byte ? RAW_BYTE_SIZE : 1;
    }
}
