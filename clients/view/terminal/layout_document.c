#include "layout.h"

#include "proto/fields.h"

#include <string.h>

#define PROSE_COLUMNS_MAX 100

static int integer(const json_t *object, const char *name) {
    return (int)fields_peek_integer(object, name);
}

static const char *string(const json_t *object, const char *name) {
    const char *value = fields_peek(object, name).data;
    return value ? value : "";
}

static struct styled markers_of(const json_t *block) {
    struct styled markers = {0};
    size_t i;
    const json_t *container;
    json_array_foreach (json_object_get(block, "nest"), i, container) {
        const char *marker = string(container, "marker");
        if (fields_is_true(container, "first"))
            styled_add(&markers, TONE_ACCENT, marker);
        else
            styled_repeat(&markers, TONE_PLAIN, " ", (int)strlen(marker));
        styled_add(&markers, TONE_PLAIN, " ");
    }
    return markers;
}

/* Markers that would crowd out the text get rows of their own. */
static void make_room(struct layout *layout, struct styled *markers, int line) {
    int most = layout->columns / 2;
    if (styled_width(markers) <= most)
        return;
    if (!planlatch_text_is_blank(buffer_text(&markers->text)))
        layout_add_styled(layout, &(struct styled){0}, markers, line, true);
    styled_deinit(markers);
    styled_repeat(markers, TONE_PLAIN, " ", most);
}

static void add_code_line(struct layout *layout, struct styled *markers, int look, const char *text,
                          int line) {
    int indent = styled_width(markers);
    layout_add_code(layout, markers, "▏ ", look, planlatch_text_of(text), line);
    styled_deinit(markers);
    styled_repeat(markers, TONE_PLAIN, " ", indent);
}

static void add_lines(struct layout *layout, struct styled *markers, const json_t *block,
                      int look) {
    if (*string(block, "info"))
        add_code_line(layout, markers, TONE_FAINT | LOOK_ITALIC, string(block, "info"),
                      integer(block, "start"));
    size_t i;
    const json_t *line;
    json_array_foreach (json_object_get(block, "lines"), i, line)
        add_code_line(layout, markers, look, string(line, "text"), integer(line, "line"));
}

static int heading_look(int level) {
    return level == 1   ? TONE_ACCENT | LOOK_BOLD | LOOK_UNDERLINE
           : level == 2 ? TONE_ACCENT | LOOK_BOLD
                        : LOOK_BOLD;
}

static void add_block(struct layout *layout, const json_t *block) {
    struct planlatch_text kind = fields_peek(block, "kind");
    int start = integer(block, "start"), level = integer(block, "level");
    AUTO_STYLED struct styled markers = markers_of(block);
    AUTO_STYLED struct styled text = {0};
    make_room(layout, &markers, start);
    if (planlatch_text_is(kind, "table")) {
        layout_add_table(layout, &markers, block);
    } else if (json_object_get(block, "lines")) {
        add_lines(layout, &markers, block,
                  planlatch_text_is(kind, "code")    ? TONE_ACCENT
                  : planlatch_text_is(kind, "front") ? TONE_FAINT
                                                     : TONE_PLAIN);
    } else {
        int columns = layout->columns;
        if (columns > styled_width(&markers) + PROSE_COLUMNS_MAX)
            layout->columns = styled_width(&markers) + PROSE_COLUMNS_MAX;
        if (planlatch_text_is(kind, "rule"))
            styled_repeat(&text, TONE_FAINT, "─", layout->columns - styled_width(&markers));
        styled_add_spans(&text, level ? heading_look(level) : TONE_PLAIN,
                         json_object_get(block, "spans"));
        layout_add_hanging(layout, &markers, &text, start, true);
        layout->columns = columns;
    }
}

void layout_add_document(struct layout *layout, const json_t *document) {
    struct planlatch_text source = fields_peek(document, "source");
    if (source.data) {
        layout_add_line(layout, TONE_FAINT, "Too large or slow to render, so this is its source.");
        layout_add_source(layout, source);
    }
    size_t i;
    const json_t *block;
    json_array_foreach (json_object_get(document, "blocks"), i, block) {
        if (i && (fields_is_true(block, "gap") || integer(block, "level")))
            layout_add_row(layout, 0);
        add_block(layout, block);
    }
}
