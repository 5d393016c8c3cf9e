#include "safe_text.h"

#include "clients/base/text/source_lines.h"
#include "proto/items/raw_bytes.h"
#include "proto/text.h"

#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <utf8proc.h>
#include <wchar.h>

#define LABEL_BYTES_MAX 1024
#define REPLACEMENT 0xFFFD
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define CONTROL_PICTURES 0x2400
#define DELETE_PICTURE 0x2421
#define SPACE_PICTURE 0x2423
#define TAB_ARROW 0x21E5
#define BRAILLE_BLANK 0x2800
#define IDEOGRAPHIC_SPACE 0x3000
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

/* Each shows all the white space that the one before does, and more. */
enum strictness {
    AS_PROSE,
    AS_SOURCE,
    AS_LINE,
    AS_COMMAND,
};

static bool is_graphic_ascii(int32_t code) {
    return code > ' ' && code <= '~';
}

/* It looks like a space, but no shell splits words at it. */
static bool is_odd_space(int32_t code) {
    return code == BRAILLE_BLANK ||
           (code != ' ' && utf8proc_category(code) == UTF8PROC_CATEGORY_ZS);
}

static bool is_own_symbol(int32_t code) {
    return (code >= CONTROL_PICTURES && code <= SPACE_PICTURE) || code == TAB_ARROW;
}

static bool ends_line(struct planlatch_text text, size_t at) {
    return at == text.length || text.data[at] == '\n' ||
           (text.data[at] == '\r' && (at + 1 == text.length || text.data[at + 1] == '\n'));
}

/* Adds the spaces and tabs that start at `start`, and gives their count. */
static size_t add_blanks(struct buffer *out, struct planlatch_text text, size_t start,
                         enum strictness strictness) {
    size_t end = start;
    while (end < text.length && (text.data[end] == ' ' || text.data[end] == '\t'))
        end++;
    bool is_escaped = start && text.data[start - 1] == '\\';
    bool are_marked = ends_line(text, end) && (is_escaped || strictness > AS_PROSE);
    /* In a title, "\ …" is a command that goes on. */
    bool marks_first =
        is_escaped && (strictness == AS_COMMAND || (strictness == AS_LINE && end - start > 1));
    for (size_t at = start; at < end; at++) {
        if (text.data[at] == ' ')
            add_code(out, are_marked || (marks_first && at == start) ? SPACE_PICTURE : ' ');
        else if (are_marked || strictness == AS_LINE)
            buffer_add_string(out, "␉");
        else
            buffer_add_string(out, strictness == AS_COMMAND ? "⇥\t" : "\t");
    }
    return end - start;
}

/* How many bytes from `start` on are ASCII that shows as it is. */
static size_t plain_length(struct planlatch_text text, size_t start) {
    size_t end = start;
    for (size_t at = start; at < text.length; at++) {
        if (is_graphic_ascii(text.data[at]))
            end = at + 1;
        else if (text.data[at] != ' ' || at == start || text.data[at - 1] == '\\')
            break;
    }
    return end - start;
}

static void add_safe(struct buffer *out, struct planlatch_text text, enum strictness strictness) {
    bool is_command = strictness == AS_COMMAND;
    struct source_lines lines = source_lines_of(text);
    int32_t code = 0;
    size_t marks = 0;
    for (size_t at = 0, size; at < text.length; at += size) {
        int32_t before = code;
        size = plain_length(text, at);
        if (size)
            buffer_add(out, (struct planlatch_text){text.data + at, size});
        else
            size = add_blanks(out, text, at, strictness);
        if (size) {
            code = (unsigned char)text.data[at + size - 1];
            marks = 0;
            continue;
        }
        size = decode(text.data + at, text.length - at, &code);
        int32_t next = at + size < text.length ? text.data[at + size] : 0;
        marks = is_mark(code) || shapes_neighbour(code, before) ? marks + 1 : 0;
        if (code == '\r' && next == '\n' && strictness < AS_LINE &&
            !source_lines_keep_cr(&lines, text.data + at))
            continue;
        bool is_in_wide_text =
            code == IDEOGRAPHIC_SPACE && !(is_graphic_ascii(before) && is_graphic_ascii(next));
        unsigned raw_byte = raw_bytes_first((struct planlatch_text){text.data + at, size});
        if (code < ' ')
            add_code(out, code == '\n' && strictness != AS_LINE ? code : CONTROL_PICTURES + code);
        else if (code == 0x7F)
            add_code(out, DELETE_PICTURE);
        else if (raw_byte)
            buffer_add_format(out, "<0x%02X>", raw_byte);
        else if (marks > MARKS_MAX || (is_unseen(code) && !shapes_neighbour(code, before)) ||
                 (is_command && (is_odd_space(code) || is_own_symbol(code))))
            buffer_add_format(out, "<U+%04X>", (unsigned)code);
        else
            add_code(out, is_odd_space(code) && !is_in_wide_text ? SPACE_PICTURE : code);
    }
}

static struct planlatch_text without_mark(struct planlatch_text text) {
    size_t size = strlen(BYTE_ORDER_MARK);
    bool has_mark = text.length >= size && memcmp(text.data, BYTE_ORDER_MARK, size) == 0;
    return has_mark ? (struct planlatch_text){text.data + size, text.length - size} : text;
}

static char *made_safe(struct planlatch_text text, enum strictness strictness) {
    struct buffer out = {0};
    add_safe(&out, text, strictness);
    return buffer_take(&out);
}

void safe_add_line(struct buffer *out, struct planlatch_text text) {
    add_safe(out, without_mark(text), AS_LINE);
}

char *safe_line(struct planlatch_text text) {
    return made_safe(without_mark(text), AS_LINE);
}

char *safe_label(struct planlatch_text text) {
    struct buffer out = {0};
    safe_add_line(&out, text_cut(text, LABEL_BYTES_MAX));
    buffer_add_string(&out, text.length > LABEL_BYTES_MAX ? "…" : "");
    return buffer_take(&out);
}

char *safe_block(struct planlatch_text text) {
    return made_safe(without_mark(text), AS_PROSE);
}

char *safe_source(struct planlatch_text text) {
    return made_safe(without_mark(text), AS_SOURCE);
}

char *safe_command(struct planlatch_text text) {
    return made_safe(text, AS_COMMAND);
}

char *safe_diff_line(const struct diff_line *line) {
    bool is_first = (line->mark == '-' ? line->old_number : line->new_number) == 1;
    return made_safe(is_first ? without_mark(line->text) : line->text, AS_SOURCE);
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

char *text_untabbed(struct planlatch_text text) {
    struct buffer out = {0};
    for (const char *tab; text.length && (tab = memchr(text.data, '\t', text.length));) {
        size_t length = (size_t)(tab - text.data);
        const char *newline = memrchr(text.data, '\n', length);
        const char *from = newline ? newline + 1 : text.data;
        int width;
        text_fit(from, (size_t)(tab - from), INT_MAX - 2, &width);
        buffer_add(&out, (struct planlatch_text){text.data, length});
        buffer_add_format(&out, "%*s", TAB_STOP - width % TAB_STOP, "");
        text = (struct planlatch_text){tab + 1, text.length - length - 1};
    }
    buffer_add(&out, text);
    return buffer_take(&out);
}
