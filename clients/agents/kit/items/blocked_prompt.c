#include "blocked_prompt.h"

#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

#define MARK "[the prompt]"

/* A shorter match may be chance, unless it is the whole prompt. */
#define QUOTATION_BYTES_MIN 16

static bool is_of_key(char byte) {
    return isalnum((unsigned char)byte) || byte == '-' || byte == '_' || byte == '+';
}

/* How much of the prompt's start stands at `at`, if that is a quotation. */
static size_t quoted_start(struct planlatch_text text, size_t at, struct planlatch_text prompt) {
    size_t length = 0;
    while (length < prompt.length && at + length < text.length &&
           text.data[at + length] == prompt.data[length])
        length++;
    while (length && length < prompt.length && (prompt.data[length] & 0xC0) == 0x80)
        length--; /* back to the start of a character */
    bool is_within_word = (at && is_of_key(text.data[at - 1])) ||
                          (at + length < text.length && is_of_key(text.data[at + length]));
    return length >= QUOTATION_BYTES_MIN || (length == prompt.length && !is_within_word) ? length
                                                                                         : 0;
}

/* The length of a long word with a digit that starts at `at`, if the prompt has it too. */
static size_t quoted_key(struct planlatch_text text, size_t at, struct planlatch_text prompt) {
    if (at && is_of_key(text.data[at - 1]))
        return 0;
    size_t length = 0;
    bool has_digit = false;
    for (; at + length < text.length && is_of_key(text.data[at + length]); length++)
        has_digit |= isdigit((unsigned char)text.data[at + length]) != 0;
    bool looks_like_key = has_digit && length >= QUOTATION_BYTES_MIN;
    return looks_like_key && memmem(prompt.data, prompt.length, text.data + at, length) ? length
                                                                                        : 0;
}

json_t *blocked_prompt_removed(struct planlatch_text text, struct planlatch_text prompt) {
    prompt = planlatch_text_trim(prompt);
    json_auto_t *string = prompt.length && text.data ? planlatch_text_encode(prompt) : NULL;
    if (!string)
        return planlatch_text_encode(text);
    AUTO_FREE char *json = alloc_check(json_dumps(string, JSON_ENCODE_ANY));
    struct planlatch_text escaped = {json + 1, strlen(json) - 2};
    AUTO_BUFFER struct buffer rest = {0};
    for (size_t at = 0; at < text.length;) {
        size_t as_typed = quoted_start(text, at, prompt), as_json = quoted_start(text, at, escaped);
        size_t length = as_typed > as_json ? as_typed : as_json;
        length = length ? length : quoted_key(text, at, prompt);
        buffer_add(&rest,
                   length ? planlatch_text_of(MARK) : (struct planlatch_text){text.data + at, 1});
        at += length ? length : 1;
    }
    return planlatch_text_encode(buffer_text(&rest));
}

static void remove_from(json_t *object, const char *name, struct planlatch_text prompt) {
    fields_put_new(object, name, blocked_prompt_removed(fields_peek(object, name), prompt));
}

void blocked_prompt_remove_from_report(json_t *report, struct planlatch_text prompt) {
    remove_from(json_object_get(report, "outcome"), "reason", prompt);
    remove_from(report, "detail", prompt);
    remove_from(report, "hook", prompt);
}
