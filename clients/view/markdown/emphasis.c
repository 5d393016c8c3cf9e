#include "emphasis.h"

#include "proto/support/cleanup.h"
#include "proto/text.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#define PUNCTUATION_MAX 8
#define COMMAND_BYTES_MAX 200

static bool is_among(int32_t code, const char *set) {
    return code > 0 && code < 0x80 && strchr(set, code);
}

/* Gives the character at *at, or 0 at the end, and moves past it. */
static int32_t read_forward(const char *text, size_t *at) {
    int32_t code = 0;
    if (text[*at])
        *at += (size_t)utf8proc_iterate((const uint8_t *)text + *at, -1, &code);
    return code;
}

/* Gives the character before *at, or 0 at the start, and moves onto it. */
static int32_t read_backward(const char *text, size_t *at) {
    if (!*at)
        return 0;
    do
        --*at;
    while ((text[*at] & 0xC0) == 0x80);
    return read_forward(text, &(size_t){*at});
}

static bool is_letter(int32_t code) {
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

static size_t length_of(struct run run) {
    return run.end - run.start;
}

static bool is_single_star(const char *text, struct run run) {
    return text[run.start] == '*' && length_of(run) == 1;
}

/* Whether words end at a character. Chinese has no spaces, so any of its letters counts, but not
 * for a single star: 长*宽*高 is a product. */
static bool is_gap(int32_t code, bool single_star) {
    if (code < 0x80)
        return !code || code == ' ' || code == '\n';
    return !is_letter(code) || (!single_star && utf8proc_charwidth(code) == 2);
}

/* A single star in quotes is more often a pattern than emphasis. */
bool run_starts_word(const char *text, struct run run) {
    bool single = is_single_star(text, run);
    size_t at = run.start;
    int32_t code = read_backward(text, &at);
    for (int i = 0; i < PUNCTUATION_MAX && is_among(code, single ? "([" : "([\"'*~"); i++)
        code = read_backward(text, &at);
    return is_gap(code, single) || (!single && code == '>');
}

static bool ends_word(const char *text, struct run run) {
    bool single = is_single_star(text, run);
    size_t at = run.end;
    int32_t code = read_forward(text, &at);
    for (int i = 0; i < PUNCTUATION_MAX && is_among(code, single ? ".,;:!?)" : ".,;:!?)\"'*~"); i++)
        code = read_forward(text, &at);
    return is_gap(code, single) || is_among(code, single ? "]" : "]<(-'`");
}

static bool has_length_of_emphasis(const char *text, struct run run) {
    return text[run.start] == '*' ? length_of(run) <= 3 : length_of(run) == 2;
}

static bool may_open(const char *text, struct run run) {
    return has_length_of_emphasis(text, run) && run_starts_word(text, run) &&
           !strchr(" \n/\\", text[run.end]);
}

static bool may_close(const char *text, struct run run) {
    return has_length_of_emphasis(text, run) && ends_word(text, run) && run.start &&
           !strchr(" \n/\\", text[run.start - 1]);
}

/* As in `find -name`, whose argument comes next. */
static bool follows_option(const char *text, size_t at) {
    if (!at || text[--at] != ' ')
        return false;
    size_t end = at;
    while (at && (isalnum((unsigned char)text[at - 1]) || text[at - 1] == '-'))
        at--;
    return text[at] == '-' && isalnum((unsigned char)text[end - 1]);
}

static bool starts_with_command(const char *word) {
    static const char *const commands[] = {"rm ",    "rmdir ",   "unlink ", "shred ", "del ",
                                           "mv ",    "cp ",      "rsync ",  "chmod ", "chown ",
                                           "pkill ", "killall ", "ls ",     "cat ",   "echo "};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (string_after(word, commands[i]))
            return true;
    return false;
}

bool run_is_in_command(const char *text, struct run run) {
    for (size_t at = run.start; at-- > 0 && run.start - at <= COMMAND_BYTES_MAX;) {
        bool ends_clause =
            text[at + 1] == ' ' && at && text[at - 1] != ' ' && strchr(".,:", text[at]);
        if (ends_clause || text[at] == '\n' || text[at] == '`')
            return false;
        if ((!at || strchr(" \n(;&|/", text[at - 1])) && starts_with_command(text + at))
            return true;
    }
    return false;
}

/* Words, with the punctuation of a sentence and perhaps code spans between them. */
static bool is_prose(const char *text, size_t at, size_t end) {
    bool has_letter = false, in_code = false;
    if (is_among(text[at], ".,;:!?-"))
        return false;
    while (at < end) {
        int32_t code = read_forward(text, &at);
        in_code ^= code == '`';
        /* Nested ever deeper, the same words would be read once for each level. */
        if (!in_code && code == '*' && text[at] != '*' && text[at - 2] != '*')
            return false;
        has_letter |= is_letter(code);
        bool ends_sentence = code == '.' && (at == end || !isalpha((unsigned char)text[at]));
        if (!in_code && code < 0x80 && !isalnum(code) && !ends_sentence &&
            !is_among(code, " \n,;:!?'\"()-`*"))
            return false;
    }
    return has_letter;
}

struct run run_at(const char *text, size_t at) {
    struct run run = {at, at + 1};
    while (run.start && text[run.start - 1] == text[at])
        run.start--;
    while (text[run.end] == text[at])
        run.end++;
    return run;
}

bool emphasis_may_use(const char *text, struct run run) {
    return may_open(text, run) || may_close(text, run);
}

bool emphasis_is_between(const char *text, struct run opener, struct run closer) {
    if (length_of(opener) != length_of(closer) || !may_open(text, opener) ||
        !may_close(text, closer) || run_is_in_command(text, opener))
        return false;
    return !is_single_star(text, opener) ||
           (is_prose(text, opener.end, closer.start) && !follows_option(text, opener.start));
}
