#include "layout.h"

#include "document.h"
#include "proto/fields.h"
#include "safe_text.h"

static int integer(const json_t *object, const char *name) {
    return (int)json_integer_value(json_object_get(object, name));
}

static const char *string(const json_t *object, const char *name) {
    const char *value = fields_peek(object, name).data;
    return value ? value : "";
}

static void add_span(struct styled *out, const json_t *span, int look) {
    int style = integer(span, "style");
    if (style & (SPAN_CODE | SPAN_HTML | SPAN_TARGET))
        look = (look & ~LOOK_TONE) | (style & SPAN_CODE   ? TONE_ACCENT
                                      : style & SPAN_HTML ? TONE_WARNING
                                                          : TONE_FAINT);
    look |= (style & SPAN_STRONG ? LOOK_BOLD : 0) | (style & SPAN_EMPHASIS ? LOOK_ITALIC : 0) |
            (style & SPAN_LINK ? LOOK_UNDERLINE : 0);
    /* curses has no strike-through, and "do" must not pass for "do not". */
    const char *strike = style & SPAN_STRUCK ? "~~" : "";
    styled_add(out, TONE_FAINT, strike);
    styled_add(out, look, string(span, "text"));
    styled_add(out, TONE_FAINT, strike);
}

void layout_add_spans(struct styled *out, const json_t *spans, int look) {
    for (size_t i = 0; i < json_array_size(spans); i++)
        add_span(out, json_array_get(spans, i), look);
}

/* The bars and list markers in front of a block's first row, or of its later ones. */
static struct styled margin_of(const json_t *block, bool first_row, int columns) {
    struct styled margin = {0};
    size_t i;
    const json_t *nest;
    json_array_foreach (json_object_get(block, "nest"), i, nest) {
        const json_t *task = json_object_get(nest, "task");
        const char *marker = string(nest, "marker");
        AUTO_STYLED struct styled part = {0};
        if (!task || !planlatch_text_is(planlatch_text_of(marker), "•")) {
            styled_add(&part, *marker ? TONE_ACCENT : TONE_FAINT, *marker ? marker : "│");
            styled_add(&part, TONE_PLAIN, " ");
        }
        if (task)
            styled_add(&part, json_is_true(task) ? TONE_GOOD : TONE_ACCENT,
                       json_is_true(task) ? "[x] " : "[ ] ");
        if (styled_width(&margin) + styled_width(&part) > columns / 2)
            break;
        if (!*marker || (first_row && json_is_true(json_object_get(nest, "first"))))
            styled_add_part(&margin, &part, 0, part.text.length);
        else
            styled_repeat(&margin, TONE_PLAIN, " ", styled_width(&part));
    }
    return margin;
}

/* Text flows across its source lines, so each row is told which of them it shows. */
static void add_flowing(struct layout *layout, const struct styled *margin, const json_t *block,
                        int look) {
    const json_t *spans = json_object_get(block, "spans");
    AUTO_STYLED struct styled text = {0};
    AUTO_BUFFER struct buffer ends = {0};
    for (size_t i = 0; i < json_array_size(spans); i++) {
        add_span(&text, json_array_get(spans, i), look);
        buffer_add(&ends, (struct planlatch_text){(const char *)&text.text.length, sizeof(size_t)});
    }
    const size_t *span_ends = (const size_t *)ends.data;
    size_t next = 0, span = 0, last = json_array_size(spans) - 1;
    for (int columns = layout->columns - styled_width(margin); next < text.text.length;) {
        size_t start = next, end = styled_wrap(&text, &next, columns, true);
        while (span < last && span_ends[span] <= start)
            span++;
        struct row *row = layout_add_row(layout, integer(json_array_get(spans, span), "line"));
        while (span < last && span_ends[span] < end)
            span++;
        row->last_line = integer(json_array_get(spans, span), "line");
        styled_add_part(&row->styled, margin, 0, margin->text.length);
        styled_add_part(&row->styled, &text, start, end);
    }
}

static void add_line(struct layout *layout, const struct styled *margin, int look, const char *text,
                     int line) {
    AUTO_STYLED struct styled styled = {0};
    styled_add(&styled, look, text);
    layout_add_styled(layout, margin, &styled, line, look == TONE_PLAIN);
}

static void add_lines(struct layout *layout, struct styled *margin, const json_t *block,
                      bool is_code) {
    if (is_code)
        styled_add(margin, TONE_FAINT, "▏ ");
    if (*string(block, "info"))
        add_line(layout, margin, TONE_FAINT | LOOK_ITALIC, string(block, "info"),
                 integer(block, "start"));
    size_t i;
    const json_t *line;
    json_array_foreach (json_object_get(block, "lines"), i, line)
        add_line(layout, margin, is_code ? TONE_ACCENT : TONE_PLAIN, string(line, "text"),
                 integer(line, "line"));
}

static int heading_look(int level) {
    return level == 1   ? TONE_ACCENT | LOOK_BOLD | LOOK_UNDERLINE
           : level == 2 ? TONE_ACCENT | LOOK_BOLD
                        : LOOK_BOLD;
}

static void add_body(struct layout *layout, struct styled *margin, const json_t *block) {
    struct planlatch_text kind = fields_peek(block, "kind");
    if (planlatch_text_is(kind, "table")) {
        layout_add_table(layout, margin, block);
    } else if (planlatch_text_is(kind, "rule")) {
        AUTO_STYLED struct styled rule = {0};
        styled_repeat(&rule, TONE_FAINT, "─", layout->columns - styled_width(margin));
        layout_add_styled(layout, margin, &rule, integer(block, "start"), false);
    } else if (json_object_get(block, "lines")) {
        add_lines(layout, margin, block, planlatch_text_is(kind, "code"));
    } else {
        int level = integer(block, "level");
        add_flowing(layout, margin, block, level ? heading_look(level) : TONE_PLAIN);
    }
}

void layout_add_document(struct layout *layout, const json_t *document) {
    size_t i;
    const json_t *block;
    json_array_foreach (json_object_get(document, "blocks"), i, block) {
        if (i && (json_is_true(json_object_get(block, "gap")) || integer(block, "level")))
            layout_add_row(layout, 0);
        size_t first = layout->count;
        AUTO_STYLED struct styled margin = margin_of(block, false, layout->columns);
        size_t margin_length = margin.text.length;
        add_body(layout, &margin, block);
        if (first == layout->count)
            continue;
        struct styled *row = &layout->rows[first].styled;
        struct styled marked = margin_of(block, true, layout->columns);
        styled_add_part(&marked, row, margin_length, row->text.length);
        styled_deinit(row);
        *row = marked;
    }
}
