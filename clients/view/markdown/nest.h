/* The quotes and list items around a line of a plan, and their markers as it writes them. */
#pragma once

#include <planlatch/value.h>
#include <string.h>

#define NEST_MAX 12

struct container {
    bool is_quote;
    int start_line;
    /* For a list item, once its first line has been read: */
    struct planlatch_text marker;
    size_t width; /* of the marker with its spaces, by which later lines are indented */
};

struct nest {
    struct container containers[NEST_MAX];
    int depth;
};

/* A line, taken apart. */
struct nested_line {
    struct planlatch_text content; /* all that follows its markers and their indentation */
    int depth;                     /* less than the nest's if it leaves out a quote's `>` */
    bool has_marker;
};

/* For taking markers off the start of a line. */
static inline size_t count_leading(struct planlatch_text text, const char *set) {
    size_t count = 0;
    while (count < text.length && strchr(set, text.data[count]))
        count++;
    return count;
}

static inline struct planlatch_text after(struct planlatch_text text, size_t count) {
    return (struct planlatch_text){text.data + count, text.length - count};
}

static inline struct planlatch_text after_leading(struct planlatch_text text, const char *set) {
    return after(text, count_leading(text, set));
}

/* An item's first line must be read before its others. */
struct nested_line nest_read_line(struct nest *nest, struct planlatch_text line, int number);

/* The `nest` of document.h, for a block that starts with that line. */
json_t *nest_encode(const struct nest *nest, const struct nested_line *line, int number);
