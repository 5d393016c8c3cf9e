#include "nest.h"

/* Markdown reads more than this after a list marker as one space, and then indented code. */
#define MARKER_SPACES_MAX 4

static void skip_spaces(struct planlatch_text *text, size_t most) {
    size_t count = count_leading(*text, " ");
    *text = after(*text, count < most ? count : most);
}

static bool read_quote(struct planlatch_text *rest) {
    size_t spaces = count_leading(*rest, " ");
    if (spaces == rest->length || rest->data[spaces] != '>')
        return false;
    *rest = after(*rest, spaces + 1);
    skip_spaces(rest, 1);
    return true;
}

static void read_item(struct container *item, struct planlatch_text *rest) {
    const char *start = rest->data;
    *rest = after_leading(*rest, " ");
    const char *space = memchr(rest->data, ' ', rest->length);
    item->marker =
        (struct planlatch_text){rest->data, space ? (size_t)(space - rest->data) : rest->length};
    *rest = after(*rest, item->marker.length);
    size_t spaces = count_leading(*rest, " ");
    if (!spaces || spaces > MARKER_SPACES_MAX)
        spaces = 1;
    item->width = (size_t)(rest->data - start) + spaces;
    skip_spaces(rest, spaces);
}

struct nested_line nest_read_line(struct nest *nest, struct planlatch_text line, int number) {
    struct nested_line read = {.content = line};
    for (; read.depth < nest->depth; read.depth++) {
        struct container *container = &nest->containers[read.depth];
        if (container->is_quote) {
            if (!read_quote(&read.content))
                break;
            read.has_marker = true;
        } else if (container->start_line == number) {
            read_item(container, &read.content);
            read.has_marker = true;
        } else {
            skip_spaces(&read.content, container->width);
        }
    }
    return read;
}

json_t *nest_encode(const struct nest *nest, const struct nested_line *line, int number) {
    json_t *encoded = json_array();
    for (int depth = 0; depth < line->depth; depth++) {
        const struct container *container = &nest->containers[depth];
        bool opens = container->start_line == number;
        struct planlatch_text marker =
            container->is_quote ? planlatch_text_of(">") : container->marker;
        json_array_append_new(encoded,
                              json_pack("{so sb sb}", "marker", planlatch_text_encode(marker),
                                        "first", container->is_quote || opens, "opens", opens));
    }
    return encoded;
}
