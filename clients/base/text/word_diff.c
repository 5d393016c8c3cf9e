#include "word_diff.h"

#include "buffer.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

/* Comparing words takes the square of their number, at worst. */
#define LINE_BYTES_MAX 1000
#define PAIRS_MAX 500

size_t *word_diff_partners(const struct diff *diff) {
    size_t *partners = alloc_zeroed(diff->count, sizeof *partners), pairs = 0;
    size_t removed = 0, removed_end = 0;
    for (size_t i = 0; i < diff->count; i++) {
        const struct diff_line *line = &diff->lines[i];
        partners[i] = i;
        if (line->mark == '+' && removed < removed_end && pairs++ < PAIRS_MAX) {
            partners[i] = removed;
            partners[removed++] = i;
        } else if (line->mark != '+') {
            removed = line->mark == '-' && removed_end == i ? removed : i;
            removed_end = i + (line->mark == '-');
        }
    }
    return partners;
}

/* Scripts from U+3000 on, such as Chinese, have no spaces, so each character is a word. */
static size_t word_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = 0;
    while (isalnum(bytes[length]) || (bytes[length] >= 0x80 && bytes[length] < 0xE3))
        length++;
    if (length)
        return length;
    while ((bytes[++length] & 0xC0) == 0x80)
        continue;
    return length;
}

static struct buffer word_a_line(const char *text) {
    struct buffer lines = {0};
    for (size_t length; *text; text += length) {
        length = word_length(text);
        buffer_add(&lines, (struct planlatch_text){text, length});
        buffer_add_string(&lines, "\n");
    }
    return lines;
}

json_t *word_diff_pieces(const char *line, const char *other) {
    if (strlen(line) > LINE_BYTES_MAX || strlen(other) > LINE_BYTES_MAX)
        return NULL;
    /* In one order for both lines, so that they agree on what is shared. */
    bool is_first = strcmp(line, other) < 0;
    AUTO_BUFFER struct buffer first = word_a_line(is_first ? line : other);
    AUTO_BUFFER struct buffer second = word_a_line(is_first ? other : line);
    AUTO_DIFF struct diff words = diff_of(buffer_text(&first), buffer_text(&second));

    json_auto_t *pieces = json_array();
    AUTO_BUFFER struct buffer piece = {0};
    size_t shared = 0;
    for (const struct diff_line *word = words.lines; word < words.lines + words.count; word++) {
        if (word->mark == (is_first ? '+' : '-'))
            continue;
        if ((word->mark != ' ') != json_array_size(pieces) % 2) {
            json_array_append_new(pieces, planlatch_text_encode(buffer_text(&piece)));
            buffer_cut(&piece, 0);
        }
        buffer_add(&piece, word->text);
        shared += word->mark == ' ' && word->text.data[0] != ' ' ? word->text.length : 0;
    }
    json_array_append_new(pieces, planlatch_text_encode(buffer_text(&piece)));
    return shared * 6 >= strlen(line) + strlen(other) ? TAKE(pieces) : NULL;
}
