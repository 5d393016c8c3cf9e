#include "spans.h"

#include "document.h"
#include "safe_text.h"

#include <string.h>

#define STYLE_BITS 7

struct spans {
    json_t *list;
    int line;
    int depth[STYLE_BITS]; /* how many open nodes ask for each style */
    struct buffer *shown;
};

static void add_safe(struct spans *spans, const char *text, int style) {
    for (int bit = 0; bit < STYLE_BITS; bit++)
        style |= spans->depth[bit] ? 1 << bit : 0;
    buffer_add_string(spans->shown, text);
    json_array_append_new(
        spans->list, json_pack("{si ss si}", "line", spans->line, "text", text, "style", style));
}

/* Made safe again, because an entity such as &#x202E; has been decoded since. */
static void add(struct spans *spans, const char *text, int style) {
    AUTO_FREE char *safe = safe_block(planlatch_text_of(text));
    for (char *byte = safe; *byte; byte++)
        if (*byte == '\t' || *byte == '\n')
            *byte = ' ';
    if (*safe)
        add_safe(spans, safe, style);
}

static void add_target(struct spans *spans, cmark_node *link) {
    const char *url = cmark_node_get_url(link), *title = cmark_node_get_title(link);
    cmark_node *words = cmark_node_first_child(link);
    const char *literal = words && !cmark_node_next(words) ? cmark_node_get_literal(words) : NULL;
    if (literal && strcmp(literal, url) == 0 && !*title)
        return;
    AUTO_BUFFER struct buffer target = {0};
    buffer_add_format(&target, " (%s%s%s%s)", url, *title ? " \"" : "", title, *title ? "\"" : "");
    add(spans, target.data, SPAN_TARGET);
}

static int style_of(cmark_node *node) {
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)
        return SPAN_LINK;
    if (strcmp(cmark_node_get_type_string(node), "strikethrough") == 0)
        return SPAN_STRUCK;
    return type == CMARK_NODE_STRONG ? SPAN_STRONG : type == CMARK_NODE_EMPH ? SPAN_EMPHASIS : 0;
}

static void enter(struct spans *spans, cmark_node *node) {
    const char *literal = cmark_node_get_literal(node);
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_SOFTBREAK:
    case CMARK_NODE_LINEBREAK:
        add_safe(spans, cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK ? " " : "\n", 0);
        spans->line++;
        break;
    case CMARK_NODE_CODE:
        add(spans, literal, SPAN_CODE);
        break;
    case CMARK_NODE_HTML_INLINE:
        add(spans, literal, SPAN_HTML);
        for (; (literal = strchr(literal, '\n')); literal++)
            spans->line++;
        break;
    case CMARK_NODE_IMAGE:
        add(spans, "image: ", SPAN_TARGET);
        break;
    default:
        add(spans, literal, 0);
    }
}

json_t *spans_of(cmark_node *node, int *line, struct buffer *shown) {
    struct spans spans = {.list = json_array(), .line = *line, .shown = shown};
    cmark_iter *walk = cmark_iter_new(node);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *inner = cmark_iter_get_node(walk);
        int style = style_of(inner);
        if (event == CMARK_EVENT_ENTER)
            enter(&spans, inner);
        if (style)
            spans.depth[__builtin_ctz((unsigned)style)] += event == CMARK_EVENT_ENTER ? 1 : -1;
        if (event == CMARK_EVENT_EXIT && style == SPAN_LINK)
            add_target(&spans, inner);
    }
    cmark_iter_free(walk);
    *line = spans.line;
    return spans.list;
}
