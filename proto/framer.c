#include <planlatch/framing.h>
#include <planlatch/value.h>

#include <stdlib.h>
#include <string.h>

void planlatch_framer_deinit(struct planlatch_framer *framer) {
    free(framer->data);
    framer->data = NULL;
    framer->start = framer->scanned = framer->end = framer->capacity = 0;
}

size_t planlatch_framer_held(const struct planlatch_framer *framer) {
    return framer->end - framer->start;
}

void planlatch_framer_discard(struct planlatch_framer *framer) {
    planlatch_framer_deinit(framer);
    framer->discarding = true;
}

/* Moves what is held to a buffer of its own size, so that a long line that has been handed out
 * leaves no large buffer behind a short remainder. */
static void compact(struct planlatch_framer *framer) {
    size_t held = planlatch_framer_held(framer);
    if (!held) {
        planlatch_framer_deinit(framer);
    } else if (framer->start) {
        memmove(framer->data, framer->data + framer->start, held);
        framer->scanned -= framer->start;
        framer->start = 0;
        framer->end = held;
        char *smaller = realloc(framer->data, held);
        if (smaller) {
            framer->data = smaller;
            framer->capacity = held;
        }
    }
}

bool planlatch_framer_feed(struct planlatch_framer *framer, const char *bytes, size_t length) {
    if (framer->discarding) {
        const char *newline = memchr(bytes, '\n', length);
        if (!newline)
            return true;
        framer->discarding = false;
        length -= (size_t)(newline - bytes);
        bytes = newline;
    }
    if (!length)
        return true;
    if (length > framer->capacity - framer->end) {
        size_t capacity = framer->end * 2 + length;
        char *larger = realloc(framer->data, capacity);
        if (!larger)
            return false;
        framer->data = larger;
        framer->capacity = capacity;
    }
    memcpy(framer->data + framer->end, bytes, length);
    framer->end += length;
    return true;
}

enum planlatch_frame planlatch_framer_next(struct planlatch_framer *framer, char **line,
                                           size_t *length) {
    while (framer->scanned < framer->end) {
        char *start = framer->data + framer->start;
        char *newline = memchr(framer->data + framer->scanned, '\n', framer->end - framer->scanned);
        char *stop = newline ? newline : framer->data + framer->end;
        *line = start;
        *length = (size_t)(stop - start) - (stop > start && stop[-1] == '\r');
        bool too_long = framer->limit && *length > framer->limit;

        if (newline)
            framer->start = framer->scanned = (size_t)(newline - framer->data) + 1;
        else if (too_long)
            planlatch_framer_discard(framer);
        else
            framer->scanned = framer->end;

        if (too_long)
            return PLANLATCH_FRAME_TOO_LONG;
        if (newline && !planlatch_text_is_blank((struct planlatch_text){*line, *length}))
            return PLANLATCH_FRAME_LINE;
    }
    compact(framer);
    return PLANLATCH_FRAME_NONE;
}
