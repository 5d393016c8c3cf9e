/* Finds the first difference, mends it, and reads the text again. Setup has only a few. */
#include "jsonc_edit.h"

#include "clients/agents/kit/items/json_text.h"
#include "jsonc.h"
#include "proto/support/alloc.h"

#include <assert.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#define NO_COMMA SIZE_MAX

struct document {
    struct buffer text;
    const char *plain; /* see struct jsonc. An edit outdates this and the tokens */
    const jsmntok_t *tokens, *tokens_end;
    const char *line_end;
    char *step; /* one level of indentation */
};

struct span {
    size_t start, end;
};

static struct span span_of(const jsmntok_t *token) {
    size_t quote = token->type == JSMN_STRING;
    return (struct span){(size_t)token->start - quote, (size_t)token->end + quote};
}

/* A member is an array's element, or an object's key and value. It is known by its first token. */
static const jsmntok_t *value_of(const jsmntok_t *container, const jsmntok_t *member) {
    return member + (container->type == JSMN_OBJECT);
}

static const jsmntok_t *next_member(const struct document *document, const jsmntok_t *container,
                                    const jsmntok_t *member) {
    const jsmntok_t *value = value_of(container, member), *next = value + 1;
    while (next < document->tokens_end && next->start < value->end)
        next++;
    return next;
}

static const jsmntok_t *member_at(const struct document *document, const jsmntok_t *container,
                                  size_t index) {
    const jsmntok_t *member = container + 1;
    while (index--)
        member = next_member(document, container, member);
    return member;
}

/* Of several, make the last in the text first. */
static void splice(struct document *document, struct span span, const char *with) {
    AUTO_FREE char *rest = alloc_format("%s", document->text.data + span.end);
    buffer_cut(&document->text, span.start);
    buffer_add_format(&document->text, "%s%s", with, rest);
}

static void insert(struct document *document, size_t at, const char *text) {
    splice(document, (struct span){at, at}, text);
}

static size_t line_start(const struct document *document, size_t at) {
    while (at && !strchr("\r\n", document->text.data[at - 1]))
        at--;
    return at;
}

static char *indentation_at(const struct document *document, size_t at) {
    const char *line = document->text.data + line_start(document, at);
    return alloc_string((struct planlatch_text){line, strspn(line, " \t")});
}

static bool starts_line(const struct document *document, size_t at) {
    size_t start = line_start(document, at);
    return strspn(document->plain + start, " \t") >= at - start;
}

/* Back over white space, but not over a line's last blanks, which may be a comment's. */
static size_t before_space(const struct document *document, size_t at) {
    const char *text = document->text.data;
    while (at && strchr(" \t\r\n", text[at - 1]))
        at--;
    size_t past_blanks = at + strspn(text + at, " \t");
    return text[past_blanks] == '\r' || text[past_blanks] == '\n' ? past_blanks : at;
}

/* A trailing comma is blanked, as is a comment, and a comment may hold commas. */
static size_t comma_after(const struct document *document, size_t at) {
    size_t length = strspn(document->plain + at, " \t\r\n") + 1;
    AUTO_JSONC struct jsonc gap =
        jsonc_scan((struct planlatch_text){document->text.data + at, length});
    const char *comma = strchr(gap.plain, ',');
    return comma ? at + (size_t)(comma - gap.plain) : NO_COMMA;
}

/* With no `indentation`, on one line. */
static void add_value(struct buffer *out, const struct document *document, const json_t *value,
                      const char *indentation) {
    AUTO_FREE char *dumped = json_text_indented(value, indentation ? 1 : 0);
    for (const char *at = dumped; *at; at++) {
        if (!indentation || *at != '\n') {
            buffer_add(out, (struct planlatch_text){at, 1});
            continue;
        }
        buffer_add_format(out, "%s%s", document->line_end, indentation);
        for (; at[1] == ' '; at++)
            buffer_add_string(out, document->step);
    }
}

static void add_member(struct buffer *out, const struct document *document, const char *key,
                       const json_t *value, const char *indentation) {
    if (indentation)
        buffer_add_format(out, "%s%s", document->line_end, indentation);
    if (key) {
        json_auto_t *name = json_string(key);
        add_value(out, document, name, NULL);
        buffer_add_string(out, ": ");
    }
    add_value(out, document, value, indentation);
}

static void replace(struct document *document, const jsmntok_t *token, const json_t *value) {
    AUTO_BUFFER struct buffer text = {0};
    add_value(&text, document, value, NULL);
    splice(document, span_of(token), text.data);
}

static void add_first(struct document *document, const jsmntok_t *container, const char *key,
                      const json_t *value) {
    size_t closer = (size_t)container->end - 1, at = before_space(document, closer);
    AUTO_FREE char *outer = indentation_at(document, (size_t)container->start);
    AUTO_FREE char *inner = alloc_format("%s%s", outer, document->step);
    AUTO_BUFFER struct buffer text = {0};
    add_member(&text, document, key, value, inner);
    if (line_start(document, closer) <= at)
        buffer_add_format(&text, "%s%s", document->line_end, outer);
    insert(document, at, text.data);
}

/* `key` is NULL for an array. */
static void append(struct document *document, const jsmntok_t *container, const char *key,
                   const json_t *value) {
    if (!container->size) {
        add_first(document, container, key, value);
        return;
    }
    const jsmntok_t *last = member_at(document, container, (size_t)container->size - 1);
    size_t start = span_of(last).start, end = span_of(value_of(container, last)).end;
    size_t comma = comma_after(document, end);
    AUTO_FREE char *indentation =
        starts_line(document, start) ? indentation_at(document, start) : NULL;
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_string(&text, indentation ? "" : " ");
    add_member(&text, document, key, value, indentation);
    buffer_add_string(&text, comma == NO_COMMA ? "" : ",");
    /* A comment stays beside the member that it is about. */
    size_t past_comments = before_space(document, (size_t)container->end - 1);
    insert(document, indentation ? past_comments : comma == NO_COMMA ? end : comma + 1, text.data);
    if (comma == NO_COMMA)
        insert(document, end, ",");
}

/* Undoes `append`, and keeps the comments round the member. */
static void remove_member(struct document *document, const jsmntok_t *container, size_t index) {
    const jsmntok_t *member = member_at(document, container, index);
    struct span span = {span_of(member).start, span_of(value_of(container, member)).end};
    size_t comma = comma_after(document, span.end);
    size_t earlier_comma = NO_COMMA;
    if (comma == NO_COMMA && index) {
        const jsmntok_t *earlier = member_at(document, container, index - 1);
        earlier_comma = comma_after(document, span_of(value_of(container, earlier)).end);
    }
    if (comma != NO_COMMA)
        splice(document, (struct span){comma, comma + 1}, "");

    /* Its line break may be what ends a comment, so that goes only if another follows. */
    const char *rest = document->text.data + span.end;
    size_t space = before_space(document, span.start);
    if (line_start(document, span.start) <= space || strchr("\r\n", rest[strspn(rest, " \t")]))
        span.start = space;
    bool leaves_nothing = space == (size_t)container->start + 1 && container->size == 1;
    size_t space_after = strspn(rest, " \t\r\n");
    if (leaves_nothing && strchr("]}", rest[space_after]))
        span = (struct span){space, span.end + space_after};
    splice(document, span, "");
    if (earlier_comma != NO_COMMA)
        splice(document, (struct span){earlier_comma, earlier_comma + 1}, "");
}

static void mend(struct document *document, const jsmntok_t *token, json_t *has, json_t *wanted);

/* jansson keeps an object's members in the order of the text. */
static void mend_object(struct document *document, const jsmntok_t *token, json_t *has,
                        json_t *wanted) {
    const char *key;
    json_t *value;
    size_t index = 0;
    json_object_foreach (has, key, value) {
        json_t *other = json_object_get(wanted, key);
        if (!other)
            remove_member(document, token, index);
        else if (!json_equal(value, other))
            mend(document, member_at(document, token, index) + 1, value, other);
        if (!json_equal(value, other))
            return;
        index++;
    }
    json_object_foreach (wanted, key, value)
        if (!json_object_get(has, key)) {
            append(document, token, key, value);
            return;
        }
}

static bool holds_from(const json_t *array, size_t index, const json_t *value) {
    while (index < json_array_size(array) && !json_equal(json_array_get(array, index), value))
        index++;
    return index < json_array_size(array);
}

static void mend_array(struct document *document, const jsmntok_t *token, json_t *has,
                       json_t *wanted) {
    size_t index = 0;
    while (json_equal(json_array_get(has, index), json_array_get(wanted, index)))
        index++;
    json_t *value = json_array_get(has, index), *other = json_array_get(wanted, index);
    if (!value)
        append(document, token, NULL, other);
    else if (!other || holds_from(has, index + 1, other))
        remove_member(document, token, index);
    else
        mend(document, member_at(document, token, index), value, other);
}

/* Makes one edit. The two values differ. */
static void mend(struct document *document, const jsmntok_t *token, json_t *has, json_t *wanted) {
    if (json_is_object(has) && json_is_object(wanted))
        mend_object(document, token, has, wanted);
    else if (json_is_array(has) && json_is_array(wanted))
        mend_array(document, token, has, wanted);
    else
        replace(document, token, wanted);
}

static int tokenise(const char *plain, jsmntok_t *tokens, int count) {
    jsmn_parser parser;
    jsmn_init(&parser);
    return jsmn_parse(&parser, plain, strlen(plain), tokens, (unsigned)count);
}

static char *indentation_step(const struct document *document) {
    const jsmntok_t *root = document->tokens;
    bool shows_one = root->size && starts_line(document, span_of(root + 1).start);
    return shows_one ? indentation_at(document, span_of(root + 1).start) : alloc_format("  ");
}

/* False if there is nothing left to mend. */
static bool mend_once(struct document *document, const json_t *wanted) {
    json_auto_t *has = jsonc_parse(buffer_text(&document->text), NULL);
    assert(has); /* stopping here has changed no file */
    if (json_equal(has, wanted))
        return false;
    AUTO_JSONC struct jsonc jsonc = jsonc_scan(buffer_text(&document->text));
    int count = tokenise(jsonc.plain, NULL, 0);
    if (count <= 0) {
        bool ends_line = line_start(document, document->text.length) == document->text.length;
        buffer_add_format(&document->text, "%s{}%s",
                          ends_line || !jsonc.comments.length ? "" : document->line_end,
                          document->line_end);
        return true;
    }
    AUTO_FREE jsmntok_t *tokens = alloc_zeroed((size_t)count, sizeof *tokens);
    document->tokens_end = tokens + tokenise(jsonc.plain, tokens, count);
    document->tokens = tokens;
    document->plain = jsonc.plain;
    AUTO_FREE char *step = document->step = indentation_step(document);
    mend(document, tokens, has, (json_t *)wanted);
    return true;
}

char *jsonc_edit(struct planlatch_text text, const json_t *wanted) {
    struct document document = {0};
    buffer_add_string(&document.text, "");
    buffer_add(&document.text, text);
    const char *first_end = document.text.data + strcspn(document.text.data, "\r\n");
    document.line_end = *first_end != '\r' ? "\n" : first_end[1] == '\n' ? "\r\n" : "\r";
    while (mend_once(&document, wanted))
        continue;
    return buffer_take(&document.text);
}
