#include "merge_text.h"

#include "proto/support/alloc.h"

#include <string.h>

/* Each line has a break at both ends, so that a search for bytes finds whole lines. */
static json_t *framed(struct planlatch_text text) {
    return text.length ? json_pack("s+%+", "\n", text.data, text.length, "\n") : json_string("\n");
}

static struct planlatch_text part(struct planlatch_text text, size_t start, size_t end) {
    return (struct planlatch_text){text.data + start, end - start};
}

static json_t *unframed(struct planlatch_text text) {
    return planlatch_text_encode(text.length < 2 ? planlatch_text_of("")
                                                 : part(text, 1, text.length - 1));
}

static const char *find(struct planlatch_text text, struct planlatch_text lines) {
    return memmem(text.data, text.length, lines.data, lines.length);
}

/* NULL unless the old lines stand together in the text. */
static json_t *replaced(struct planlatch_text text, struct planlatch_text old,
                        struct planlatch_text new) {
    const char *at = old.length > 1 && !planlatch_text_is_blank(old) ? find(text, old) : NULL;
    if (!at)
        return NULL;
    size_t start = (size_t)(at - text.data), end = start + old.length;
    json_auto_t *whole = json_pack("s%+%+%", text.data, start, new.data, new.length,
                                   text.data + end, text.length - end);
    struct planlatch_text result = planlatch_text_of_json(whole);
    /* Where lines are only taken out, so is the blank line that set them apart. */
    while (new.length == 1 && result.length > 1 && result.data[1] == '\n')
        result = part(result, 1, result.length);
    while (new.length == 1 && result.length > 1 && result.data[result.length - 2] == '\n')
        result.length--;
    return unframed(result);
}

static void drop_shared_ends(struct planlatch_text *a, struct planlatch_text *b) {
    size_t head = 0, tail = 0, shorter = a->length < b->length ? a->length : b->length;
    for (size_t at = 0; at < shorter && a->data[at] == b->data[at]; at++)
        head = a->data[at] == '\n' ? at : head;
    for (size_t back = 1;
         head + back <= shorter && a->data[a->length - back] == b->data[b->length - back]; back++)
        tail = a->data[a->length - back] == '\n' ? back - 1 : tail;
    *a = part(*a, head, a->length - tail);
    *b = part(*b, head, b->length - tail);
}

static bool next_line(struct planlatch_text *rest, struct planlatch_text *line) {
    if (rest->length < 2)
        return false;
    size_t end =
        (size_t)((const char *)memchr(rest->data + 1, '\n', rest->length - 1) - rest->data);
    *line = part(*rest, 1, end);
    *rest = part(*rest, end, rest->length);
    return true;
}

static json_int_t count_of(const json_t *counts, struct planlatch_text line) {
    return json_integer_value(json_object_getn(counts, line.data, line.length));
}

static void count(json_t *counts, struct planlatch_text line, int step) {
    json_object_setn_new_nocheck(counts, line.data, line.length,
                                 json_integer(count_of(counts, line) + step));
}

/* The lines of a text, but for each one that `other` has too. Blank lines stay, between others. */
static json_t *without(struct planlatch_text text, struct planlatch_text other) {
    json_auto_t *counts = json_object();
    struct planlatch_text line;
    while (next_line(&other, &line))
        count(counts, line, 1);
    AUTO_FREE char *kept = alloc_zeroed(text.length + 1, 1);
    size_t length = 1, last_word = 1;
    kept[0] = '\n';
    while (next_line(&text, &line)) {
        if (line.length && count_of(counts, line) > 0) {
            count(counts, line, -1);
        } else if (line.length || length > 1) {
            memcpy(kept + length, line.data, line.length + 1);
            length += line.length + 1;
            last_word = line.length ? length : last_word;
        }
    }
    return json_stringn(kept, last_word);
}

/* For a change that has no one place in the stored text: what it adds goes at the end. */
static json_t *rejoined(struct planlatch_text stored, struct planlatch_text old,
                        struct planlatch_text new) {
    json_auto_t *removed = without(old, new);
    json_auto_t *added_lines = without(new, old);
    json_auto_t *kept_lines = without(stored, planlatch_text_of_json(removed));
    struct planlatch_text kept = planlatch_text_of_json(kept_lines);
    struct planlatch_text added = planlatch_text_of_json(added_lines);
    if (find(kept, added))
        return unframed(kept);
    if (find(added, kept))
        return unframed(added);
    json_auto_t *both = json_pack("s%+%", kept.data, kept.length, added.data, added.length);
    return unframed(planlatch_text_of_json(both));
}

json_t *merge_text(struct planlatch_text stored_text, struct planlatch_text before,
                   struct planlatch_text after) {
    json_auto_t *texts = json_pack("[ooo]", framed(stored_text), framed(before), framed(after));
    struct planlatch_text stored = planlatch_text_of_json(json_array_get(texts, 0));
    struct planlatch_text old = planlatch_text_of_json(json_array_get(texts, 1));
    struct planlatch_text new = planlatch_text_of_json(json_array_get(texts, 2));
    if (planlatch_text_equal(stored, old) || planlatch_text_equal(stored, new))
        return unframed(new);
    if (planlatch_text_equal(old, new))
        return unframed(stored);
    json_t *merged = replaced(stored, old, new);
    drop_shared_ends(&old, &new);
    merged = merged ? merged : replaced(stored, old, new);
    return merged ? merged : rejoined(stored, old, new);
}
