/* Copies the text once from start to end, and departs from it only where the wanted value does. */
#include "jsonc_edit.h"

#include "clients/agents/kit/items/json_text.h"
#include "jsonc.h"
#include "proto/support/alloc.h"

#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#define NO_COMMA SIZE_MAX

struct document {
    const char *text;
    const char *plain; /* see struct jsonc */
    const jsmntok_t *tokens_end;
    const char *line_end;
    const char *step; /* one level of indentation */
    struct buffer out;
    size_t done; /* how much of the text has been copied or left out */
};

struct span {
    size_t start, end;
};

static struct span span_of(const jsmntok_t *token) {
    size_t quote = token->type == JSMN_STRING;
    return (struct span){(size_t)token->start - quote, (size_t)token->end + quote};
}

static void copy_to(struct document *document, size_t at) {
    if (at <= document->done)
        return;
    buffer_add(&document->out,
               (struct planlatch_text){document->text + document->done, at - document->done});
    document->done = at;
}

static void leave_out(struct document *document, struct span span) {
    copy_to(document, span.start);
    document->done = span.end;
}

static size_t line_start(const struct document *document, size_t at) {
    while (at && !strchr("\r\n", document->text[at - 1]))
        at--;
    return at;
}

static char *indentation_at(const struct document *document, size_t at) {
    const char *line = document->text + line_start(document, at);
    return alloc_string((struct planlatch_text){line, strspn(line, " \t")});
}

static bool starts_line(const struct document *document, size_t at) {
    size_t start = line_start(document, at);
    return strspn(document->plain + start, " \t") >= at - start;
}

/* Back over white space, but not over a line's last blanks, which may be a comment's. */
static size_t before_space(const struct document *document, size_t at) {
    const char *text = document->text;
    while (at && strchr(" \t\r\n", text[at - 1]))
        at--;
    size_t past_blanks = at + strspn(text + at, " \t");
    return text[past_blanks] == '\r' || text[past_blanks] == '\n' ? past_blanks : at;
}

/* A trailing comma is blanked, as is a comment, and a comment may hold commas. */
static size_t comma_after(const struct document *document, size_t at) {
    size_t length = strspn(document->plain + at, " \t\r\n") + 1;
    AUTO_JSONC struct jsonc gap = jsonc_scan((struct planlatch_text){document->text + at, length});
    const char *comma = strchr(gap.plain, ',');
    return comma ? at + (size_t)(comma - gap.plain) : NO_COMMA;
}

/* With no `indentation`, on one line. */
static void add_value(struct document *document, const json_t *value, const char *indentation) {
    AUTO_FREE char *dumped = json_text_indented(value, indentation ? 1 : 0);
    for (const char *at = dumped; *at; at++) {
        if (!indentation || *at != '\n') {
            buffer_add(&document->out, (struct planlatch_text){at, 1});
            continue;
        }
        buffer_add_format(&document->out, "%s%s", document->line_end, indentation);
        for (; at[1] == ' '; at++)
            buffer_add_string(&document->out, document->step);
    }
}

/* An object or an array that is being rewritten. A member is an element, or a key and its value. */
struct container {
    size_t written, wanted; /* counts of members */
    bool has_trailing_comma;
    char *indentation; /* of the last member; NULL if that shares its line */
};

/* Counts a member as written, and gives whether a comma follows it. */
static bool takes_comma(struct container *container) {
    return ++container->written < container->wanted || container->has_trailing_comma;
}

/* `key` is NULL in an array. */
static void add_member(struct document *document, struct container *container, const char *key,
                       const json_t *value) {
    const char *indentation = container->indentation;
    buffer_add_format(&document->out, "%s%s", indentation ? document->line_end : " ",
                      indentation ? indentation : "");
    if (key) {
        json_auto_t *name = json_string(key);
        add_value(document, name, NULL);
        buffer_add_string(&document->out, ": ");
    }
    add_value(document, value, indentation);
    buffer_add_string(&document->out, takes_comma(container) ? "," : "");
}

/* It keeps the comments round the member. The line break before it may be what ends a comment, so
 * that goes only if another follows. */
static void drop_member(struct document *document, struct span span) {
    const char *rest = document->text + span.end + (document->text[span.end] == ',');
    size_t space = before_space(document, span.start);
    if (line_start(document, span.start) <= space || strchr("\r\n", rest[strspn(rest, " \t")]))
        span.start = space;
    leave_out(document, span);
}

/* What an element is to become: the next one that is wanted, unless a later element is that. */
static json_t *counterpart(const json_t *array, size_t index, json_t *next_wanted) {
    size_t same = index;
    while (same < json_array_size(array) && !json_equal(json_array_get(array, same), next_wanted))
        same++;
    return same == index || same == json_array_size(array) ? next_wanted : NULL;
}

static void rewrite(struct document *document, const jsmntok_t *token, json_t *has, json_t *wanted);

/* The token that follows a value and all that is in it. */
static const jsmntok_t *token_after(const struct document *document, const jsmntok_t *value) {
    const jsmntok_t *next = value + 1;
    while (next < document->tokens_end && next->start < value->end)
        next++;
    return next;
}

/* jansson keeps an object's members in the order of the text. */
static void rewrite_members(struct document *document, struct container *container,
                            const jsmntok_t *token, json_t *has, json_t *wanted) {
    void *entry = json_object_iter(has);
    const jsmntok_t *member = token + 1;
    for (size_t i = 0; i < (size_t)token->size; i++, entry = json_object_iter_next(has, entry)) {
        const jsmntok_t *value = entry ? member + 1 : member;
        struct span span = {span_of(member).start, span_of(value).end};
        json_t *other = entry ? json_object_get(wanted, json_object_iter_key(entry))
                              : counterpart(has, i, json_array_get(wanted, container->written));
        if (other)
            rewrite(document, value, entry ? json_object_iter_value(entry) : json_array_get(has, i),
                    other);
        else
            drop_member(document, span);
        size_t comma = comma_after(document, span.end);
        bool wants_comma = other && takes_comma(container);
        copy_to(document, comma == NO_COMMA ? span.end : comma + wants_comma);
        if (comma != NO_COMMA)
            document->done = comma + 1;
        else if (wants_comma)
            buffer_add_string(&document->out, ",");
        free(container->indentation);
        container->indentation =
            starts_line(document, span.start) ? indentation_at(document, span.start) : NULL;
        member = token_after(document, value);
    }
}

static void rewrite_container(struct document *document, const jsmntok_t *token, json_t *has,
                              json_t *wanted) {
    size_t closer = (size_t)token->end - 1, last_end = closer;
    while (strchr(" \t\r\n", document->plain[last_end - 1]))
        last_end--;
    AUTO_FREE char *outer = indentation_at(document, (size_t)token->start);
    struct container container = {.wanted = json_object_size(wanted) + json_array_size(wanted),
                                  .has_trailing_comma = comma_after(document, last_end) != NO_COMMA,
                                  .indentation = alloc_format("%s%s", outer, document->step)};
    rewrite_members(document, &container, token, has, wanted);
    /* A comment stays beside the member that it is about. */
    if (container.indentation)
        copy_to(document, before_space(document, closer));
    const char *key;
    json_t *value;
    json_object_foreach (wanted, key, value)
        if (!json_object_get(has, key))
            add_member(document, &container, key, value);
    while (container.written < container.wanted)
        add_member(document, &container, NULL, json_array_get(wanted, container.written));
    if (!token->size && line_start(document, closer) <= document->done)
        buffer_add_format(&document->out, "%s%s", document->line_end, outer);
    free(container.indentation);
}

static void rewrite(struct document *document, const jsmntok_t *token, json_t *has,
                    json_t *wanted) {
    struct span span = span_of(token);
    if (json_equal(has, wanted))
        return;
    AUTO_JSONC struct jsonc inside =
        jsonc_scan((struct planlatch_text){document->text + span.start, span.end - span.start});
    bool keeps_some = json_object_size(wanted) || json_array_size(wanted) || inside.comments.length;
    if (keeps_some && json_typeof(has) == json_typeof(wanted)) {
        rewrite_container(document, token, has, wanted);
        return;
    }
    leave_out(document, span);
    add_value(document, wanted, NULL);
}

static int tokenise(const char *plain, jsmntok_t *tokens, int count) {
    jsmn_parser parser;
    jsmn_init(&parser);
    return jsmn_parse(&parser, plain, strlen(plain), tokens, (unsigned)count);
}

char *jsonc_edit(struct planlatch_text text, const json_t *wanted) {
    AUTO_FREE char *given = alloc_string(text);
    json_auto_t *has = jsonc_parse(text, NULL);
    if (json_equal(has, wanted))
        return TAKE(given);
    const char *first_end = given + strcspn(given, "\r\n");
    const char *line_end = *first_end != '\r' ? "\n" : first_end[1] == '\n' ? "\r\n" : "\r";
    AUTO_JSONC struct jsonc jsonc = jsonc_scan(text);
    struct document document = {.text = given, .plain = jsonc.plain, .line_end = line_end};
    int count = tokenise(jsonc.plain, NULL, 0);
    if (count <= 0) {
        bool is_in_comment =
            jsonc.comments.length && line_start(&document, text.length) < text.length;
        AUTO_FREE char *whole =
            alloc_format("%s%s{}%s", given, is_in_comment ? line_end : "", line_end);
        return jsonc_edit(planlatch_text_of(whole), wanted);
    }
    AUTO_FREE jsmntok_t *root = alloc_zeroed((size_t)count, sizeof *root);
    document.tokens_end = root + tokenise(jsonc.plain, root, count);
    bool shows_step = root->size && starts_line(&document, span_of(root + 1).start);
    AUTO_FREE char *step =
        shows_step ? indentation_at(&document, span_of(root + 1).start) : alloc_format("  ");
    document.step = step;
    rewrite(&document, root, has, (json_t *)wanted);
    copy_to(&document, text.length);
    return buffer_take(&document.out);
}
