/* One JSON message a line. */
#pragma once

#include <planlatch/error.h>
#include <stddef.h>

#define PLANLATCH_PROTOCOL 1
#define PLANLATCH_LINE_MAX ((size_t)8 << 20)
#define PLANLATCH_NESTING_MAX 64

/* Cuts a byte stream into lines. Start from `{.limit = ...}`; the other members are private. */
struct planlatch_framer {
    size_t limit; /* the longest line, without its line ending; 0 for no limit */
    char *data;
    size_t start, scanned, end, capacity;
    bool discarding;
};

enum planlatch_frame {
    PLANLATCH_FRAME_NONE,     /* feed it more */
    PLANLATCH_FRAME_LINE,     /* valid, and writable, until the next call on the framer */
    PLANLATCH_FRAME_TOO_LONG, /* given once; the line is dropped through its newline */
};

void planlatch_framer_deinit(struct planlatch_framer *framer);

/* False when out of memory. At the end of input, feed a newline to get an unterminated line. */
bool planlatch_framer_feed(struct planlatch_framer *framer, const char *bytes, size_t length);

/* Skips blank lines. Lines come without their LF or CRLF. */
enum planlatch_frame planlatch_framer_next(struct planlatch_framer *framer, char **line,
                                           size_t *length);

/* The bytes that were fed and have not come out yet. */
size_t planlatch_framer_held(const struct planlatch_framer *framer);

/* After FRAME_NONE: drops the half-received line, and the rest of it when that comes. */
void planlatch_framer_discard(struct planlatch_framer *framer);

/* Parses JSON as JavaScript programs write it: a BOM and \u0000 are allowed, and half a surrogate
 * pair is rewritten, in place, to U+FFFD. `flags` are further jansson decoding flags. */
json_t *planlatch_json_parse(char *text, size_t length, size_t flags,
                             struct planlatch_error *error);

/* The same, with the protocol's rules: no duplicate keys, and limited nesting. */
json_t *planlatch_message_parse(char *line, size_t length, struct planlatch_error *error);

/* A line to send, newline included and not NUL-terminated. Free it. NULL when out of memory. */
char *planlatch_message_dump(const json_t *message, size_t *length);
