/* cmark-gfm parses a copy of the text, byte for byte as long and on one line, so that a node's
 * columns are offsets into the text. Only its nodes' positions are used, never their text. */
#include "spans.h"

#include "clients/base/text/buffer.h"
#include "emphasis.h"
#include "markdown.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

/* In front of the copy, so that its start is not read as a heading or a list. */
#define COPY_PREFIX "x "

enum {
    DRAWN_AS_STYLE = 1 << 14,
    DRAWN_AS_SPACE = 1 << 15,
};

struct styling {
    const char *text;
    size_t length;
    byte_style *styles;
};

static void add_style(const struct styling *styling, size_t start, size_t end, int style) {
    for (size_t at = start; at < end; at++)
        styling->styles[at] |= style;
}

static size_t offset_of(const struct styling *styling, int column) {
    size_t offset = column > (int)strlen(COPY_PREFIX) ? (size_t)column - strlen(COPY_PREFIX) : 0;
    return offset < styling->length ? offset : styling->length;
}

static size_t start_of(const struct styling *styling, cmark_node *node) {
    return offset_of(styling, cmark_node_get_start_column(node) - 1);
}

static size_t end_of(const struct styling *styling, cmark_node *node) {
    return offset_of(styling, cmark_node_get_end_column(node));
}

static void style_emphasis(const struct styling *styling, size_t start, size_t end) {
    const char *text = styling->text;
    if (!strchr("*~", text[start]) || text[end - 1] != text[start])
        return;
    struct run opener = run_at(text, start), closer = run_at(text, end - 1);
    if (opener.end >= closer.start || !emphasis_is_between(text, opener, closer))
        return;
    /* The tildes stay: a terminal has no strike-through, and "do" must not pass for "do not". */
    if (text[start] == '~') {
        add_style(styling, opener.end, closer.start, SPAN_STRUCK);
        return;
    }
    static const int by_stars[] = {0, SPAN_EMPHASIS, SPAN_STRONG, SPAN_EMPHASIS | SPAN_STRONG};
    add_style(styling, opener.end, closer.start, by_stars[opener.end - opener.start]);
    /* Single stars stay, since nothing tells the glob of `delete *backup*` from emphasis. */
    if (opener.end - opener.start == 1)
        return;
    add_style(styling, opener.start, opener.end, DRAWN_AS_STYLE);
    add_style(styling, closer.start, closer.end, DRAWN_AS_STYLE);
}

/* `start` and `end` are inside the backticks. Those of a shell's x=`date` stay. */
static void style_code(const struct styling *styling, size_t start, size_t end) {
    const char *text = styling->text;
    size_t ticks = strspn(text + end, "`");
    if (ticks > start || strspn(text + start - ticks, "`") != ticks)
        return;
    add_style(styling, start - ticks, end + ticks, SPAN_CODE);
    unsigned char before = start > ticks ? text[start - ticks - 1] : ' ';
    if (isalnum(before) || before == '=' || start + strspn(text + start, " \n") >= end ||
        run_is_in_command(text, (struct run){start - ticks, start}))
        return;
    add_style(styling, start - ticks, start, DRAWN_AS_STYLE);
    add_style(styling, end, end + ticks, DRAWN_AS_STYLE);
}

/* A URL, a path or an anchor, as opposed to the group in the pattern [a-z](x|y). */
static bool is_address(const char *target) {
    bool has_parts = false;
    for (; *target != ')' && *target != ' '; target++) {
        if (strchr("\\*|^$", *target))
            return false;
        has_parts |= strchr("/.#", *target) && (isalnum((unsigned char)target[1]) || target[1] < 0);
    }
    return has_parts;
}

/* Whether what is shown from `start` to `end` is the same as `target`. */
static bool shows(const struct styling *styling, size_t start, size_t end,
                  struct planlatch_text target) {
    AUTO_BUFFER struct buffer shown = {0};
    for (size_t at = start; at < end; at++)
        if (!(styling->styles[at] & DRAWN_AS_STYLE))
            buffer_add(&shown, (struct planlatch_text){styling->text + at, 1});
    return planlatch_text_equal(buffer_text(&shown), target);
}

static void style_link(const struct styling *styling, cmark_node *link, size_t start, size_t end) {
    const char *text = styling->text;
    cmark_node *last = cmark_node_last_child(link);
    size_t words_end = last ? end_of(styling, last) : start;
    const char *middle =
        words_end < end ? memmem(text + words_end, end - words_end, "](", 2) : NULL;
    if (!middle) { /* <https://example.com> */
        add_style(styling, start, end, SPAN_LINK);
        return;
    }
    size_t bracket = (size_t)(middle - text);
    add_style(styling, start, bracket + 1, SPAN_LINK);
    add_style(styling, bracket + 1, end, SPAN_TARGET);
    if (text[start] != '[' || text[end - 1] != ')' || !last ||
        !run_starts_word(text, (struct run){start, start + 1}) || !is_address(middle + 2))
        return;
    styling->styles[start] = DRAWN_AS_STYLE;
    if (shows(styling, start, bracket, (struct planlatch_text){middle + 2, end - bracket - 3}))
        add_style(styling, bracket, end, DRAWN_AS_STYLE);
    else
        styling->styles[bracket] = DRAWN_AS_SPACE;
}

static void style_children(const struct styling *styling, cmark_node *parent) {
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        style_children(styling, node);
        cmark_node_type type = cmark_node_get_type(node);
        size_t start = start_of(styling, node), end = end_of(styling, node);
        if (start >= end)
            continue;
        if (type == CMARK_NODE_EMPH || type == CMARK_NODE_STRONG)
            style_emphasis(styling, start, end);
        else if (type == CMARK_NODE_CODE)
            style_code(styling, start, end);
        else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)
            style_link(styling, node, start, end);
        else if (type == CMARK_NODE_HTML_INLINE)
            add_style(styling, start, end, SPAN_HTML);
    }
}

/* A marker that cannot be emphasis becomes a letter, so that it takes no other as its partner.
 * Underscores never are, which frees them to stand for tildes and single stars: the star of *ptr
 * then cannot pair with half of a `**`. What is not ASCII becomes punctuation, next to which
 * Markdown allows emphasis, as Chinese needs. */
static char *copy_for_parser(const char *text) {
    char *whole = alloc_format(COPY_PREFIX "%s", text), *copy = whole + strlen(COPY_PREFIX);
    for (size_t at = 0; text[at]; at++) {
        if (text[at] == '*' || text[at] == '~') {
            struct run run = run_at(text, at);
            char marker = text[at] == '*' && run.end - at > 1 ? '*' : '_';
            memset(copy + at, emphasis_may_use(text, run) ? marker : 'x', run.end - at);
            at = run.end - 1;
        } else if (text[at] == '_') {
            copy[at] = 'x';
        } else if (text[at] == '\n') {
            copy[at] = ' ';
        } else if (!isascii(text[at])) {
            copy[at] = ',';
        }
    }
    return whole;
}

static size_t count_markers(struct planlatch_text text) {
    size_t count = 0;
    for (size_t at = 0; at < text.length; at++)
        count += strchr("*~[<`", text.data[at]) != NULL;
    return count;
}

void spans_find_styles(struct planlatch_text text, byte_style *styles) {
    size_t markers = count_markers(text);
    if (markers && markers <= SPANS_MARKERS_MAX) {
        AUTO_FREE char *terminated = alloc_string(text);
        AUTO_FREE char *copy = copy_for_parser(terminated);
        AUTO_MARKDOWN struct markdown markdown = markdown_parse(planlatch_text_of(copy));
        style_children(&(struct styling){terminated, text.length, styles}, markdown.root);
    } else if (markers && memchr(text.data, '\n', text.length)) {
        struct planlatch_text line, rest = text;
        while (planlatch_text_next_line(&rest, &line))
            spans_find_styles(line, styles + (line.data - text.data));
    }
}

json_t *spans_of(struct planlatch_text line, const byte_style *styles) {
    json_t *spans = json_array();
    for (size_t start = 0, end = 0; start < line.length; start = end) {
        while (end < line.length && styles[end] == styles[start])
            end++;
        if (styles[start] & DRAWN_AS_STYLE)
            continue;
        const char *text = styles[start] & DRAWN_AS_SPACE ? " " : line.data + start;
        size_t length = styles[start] & DRAWN_AS_SPACE ? 1 : end - start;
        json_array_append_new(spans, json_pack("{ss% si}", "text", text, length, "style",
                                               styles[start] & ~DRAWN_AS_SPACE));
    }
    return spans;
}
