#include "safe_text.h"

#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <utf8proc.h>
#include <wchar.h>

#define REPLACEMENT 0xFFFD
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define CONTROL_PICTURES 0x2400
#define DELETE_PICTURE 0x2421
#define TAB_STOP 4
/* Accents on one letter. A terminal drops any more, and a browser piles them over other lines. */
#define MARKS_MAX 4

/* Gives the length in bytes. A byte that is not UTF-8 reads as U+FFFD. */
static size_t decode(const char *text, size_t length, int32_t *code) {
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, code);
    if (size <= 0)
        *code = REPLACEMENT;
    return size > 0 ? (size_t)size : 1;
}

static bool is_unseen(int32_t code) {
    const utf8proc_property_t *property = utf8proc_get_property(code);
    /* Hangul fillers pass for letters but draw nothing, and the tag block has unassigned gaps. */
    bool is_blank = code == 0x115F || code == 0x1160 || code == 0x3164 || code == 0xFFA0 ||
                    (code >= 0xE0000 && code <= 0xE0FFF);
    /* D-Bus refuses a whole message for one of these. */
    bool is_noncharacter = (code & 0xFFFE) == 0xFFFE || (code >= 0xFDD0 && code <= 0xFDEF);
    return is_blank || is_noncharacter || property->ignorable ||
           property->category == UTF8PROC_CATEGORY_CC ||
           property->category == UTF8PROC_CATEGORY_CF ||
           property->category == UTF8PROC_CATEGORY_ZL || property->category == UTF8PROC_CATEGORY_ZP;
}

/* Emoji and several scripts need one joiner or selector after a character of theirs. */
static bool shapes_neighbour(int32_t code, int32_t before) {
    bool is_selector = code == 0xFE0E || code == 0xFE0F;
    bool is_joiner = code == 0x200C || code == 0x200D;
    bool follows_keycap = before == '#' || before == '*' || (before >= '0' && before <= '9');
    return ((is_selector || is_joiner) && before >= 0x80 && !is_unseen(before)) ||
           (is_selector && follows_keycap) || (code == 0x200D && before == 0xFE0F);
}

static bool is_mark(int32_t code) {
    utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME;
}

static void add_code(struct buffer *out, int32_t code) {
    utf8proc_uint8_t bytes[4];
    size_t length = (size_t)utf8proc_encode_char(code, bytes);
    buffer_add(out, (struct planlatch_text){(const char *)bytes, length});
}

static void add_safe(struct buffer *out, struct planlatch_text text, bool keep_lines) {
    int32_t code = 0;
    size_t marks = 0;
    for (size_t at = 0, size; at < text.length; at += size) {
        int32_t before = code;
        for (size = 0; at + size < text.length; size++)
            if (text.data[at + size] < ' ' || text.data[at + size] > '~')
                break;
        if (size) {
            buffer_add(out, (struct planlatch_text){text.data + at, size});
            code = (unsigned char)text.data[at + size - 1];
            marks = 0;
            continue;
        }
        size = decode(text.data + at, text.length - at, &code);
        marks = is_mark(code) || shapes_neighbour(code, before) ? marks + 1 : 0;
        bool starts_crlf = code == '\r' && at + 1 < text.length && text.data[at + 1] == '\n';
        if (starts_crlf)
            continue;
        if (code < ' ')
            add_code(out,
                     keep_lines && (code == '\n' || code == '\t') ? code : CONTROL_PICTURES + code);
        else if (code == 0x7F)
            add_code(out, DELETE_PICTURE);
        else if (marks > MARKS_MAX || (is_unseen(code) && !shapes_neighbour(code, before)))
            buffer_add_format(out, "<U+%04X>", (unsigned)code);
        else
            add_code(out, code);
    }
}

static struct planlatch_text without_mark(struct planlatch_text text) {
    size_t size = strlen(BYTE_ORDER_MARK);
    bool has_mark = text.length >= size && memcmp(text.data, BYTE_ORDER_MARK, size) == 0;
    return has_mark ? (struct planlatch_text){text.data + size, text.length - size} : text;
}

void safe_add_line(struct buffer *out, struct planlatch_text text) {
    add_safe(out, without_mark(text), false);
}

char *safe_line(struct planlatch_text text) {
    struct buffer out = {0};
    add_safe(&out, without_mark(text), false);
    return buffer_take(&out);
}

char *safe_block(struct planlatch_text text) {
    struct buffer out = {0};
    add_safe(&out, without_mark(text), true);
    return buffer_take(&out);
}

char *safe_diff_line(const struct diff_line *line) {
    bool is_first = (line->mark == '-' ? line->old_number : line->new_number) == 1;
    struct buffer out = {0};
    add_safe(&out, is_first ? without_mark(line->text) : line->text, true);
    return buffer_take(&out);
}

static locale_t utf8_locale;

static void open_utf8_locale(void) {
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

/* ncurses goes by the C library, which gives a column to the vowel signs of Hindi where utf8proc
 * gives none. A row that is wider than we think loses its end, so the larger width counts. */
static int width_of(int32_t code) {
    static pthread_once_t opened = PTHREAD_ONCE_INIT;
    int width = utf8proc_charwidth(code);
    if (code < 0x80)
        return width;
    pthread_once(&opened, open_utf8_locale);
    locale_t usual = uselocale(utf8_locale);
    int drawn = abs(wcwidth(code)); /* -1 for a character that it does not know, drawn as one */
    uselocale(usual);
    return drawn > width ? drawn : width;
}

size_t text_fit(const char *text, size_t length, int columns, int *used) {
    size_t fitted = 0;
    int width = 0;
    int32_t before = 0, state = 0;
    *used = 0;
    for (size_t at = 0; at < length;) {
        int32_t code;
        size_t size = decode(text + at, length - at, &code);
        if (at && utf8proc_grapheme_break_stateful(before, code, &state)) {
            fitted = at;
            *used = width;
        }
        int wider = width + width_of(code);
        if (wider > columns) {
            if (fitted)
                return fitted;
            *used = width;
            return at;
        }
        width = wider;
        if (code == '\n' && columns < INT_MAX - 2) { /* no row goes on past it */
            *used = width;
            return at + 1;
        }
        before = code;
        at += size;
    }
    *used = width;
    return length;
}

int text_width(const char *text) {
    int width;
    text_fit(text, strlen(text), INT_MAX - 2, &width);
    return width;
}

int text_add_clipped(struct buffer *out, const char *text, int columns) {
    int width;
    size_t length = strlen(text);
    size_t fitted = text_fit(text, length, columns, &width);
    bool clipped = fitted < length && columns > 0;
    if (clipped)
        fitted = text_fit(text, length, columns - 1, &width);
    buffer_add(out, (struct planlatch_text){text, fitted});
    buffer_add_string(out, clipped ? "…" : "");
    return width + clipped;
}

void text_add_untabbed(struct buffer *out, struct planlatch_text text) {
    for (const char *tab; text.length && (tab = memchr(text.data, '\t', text.length));) {
        size_t length = (size_t)(tab - text.data);
        const char *newline = memrchr(text.data, '\n', length);
        const char *from = newline ? newline + 1 : text.data;
        int width;
        text_fit(from, (size_t)(tab - from), INT_MAX - 2, &width);
        buffer_add(out, (struct planlatch_text){text.data, length});
        buffer_add_format(out, "%*s", TAB_STOP - width % TAB_STOP, "");
        text = (struct planlatch_text){tab + 1, text.length - length - 1};
    }
    buffer_add(out, text);
}
