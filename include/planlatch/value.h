/* The optional scalars that records are made of. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Borrowed UTF-8. It may hold NUL and need not end in one. Absent when data is NULL. */
struct planlatch_text {
    const char *data;
    size_t length;
};

/* Absent when the argument is NULL or, for JSON, anything but a string. */
struct planlatch_text planlatch_text_of(const char *string);
struct planlatch_text planlatch_text_of_json(const json_t *json);

/* NULL when the text is absent or is not UTF-8. */
json_t *planlatch_text_encode(struct planlatch_text text);

/* Absent differs from empty. */
bool planlatch_text_equal(struct planlatch_text a, struct planlatch_text b);
bool planlatch_text_is(struct planlatch_text text, const char *string);

/* Without a leading BOM or white space at either end. */
struct planlatch_text planlatch_text_trim(struct planlatch_text text);
bool planlatch_text_is_blank(struct planlatch_text text);

/* Moves the first line of *rest, without its LF or CRLF, to *line. False when none is left. */
bool planlatch_text_next_line(struct planlatch_text *rest, struct planlatch_text *line);

enum planlatch_flag {
    PLANLATCH_ABSENT,
    PLANLATCH_FALSE,
    PLANLATCH_TRUE,
};

enum planlatch_flag planlatch_flag_of(bool value);

/* Times are milliseconds since 1970, and RFC 3339 on the wire. */
int64_t planlatch_time_now(void);
json_t *planlatch_time_encode(int64_t time);
bool planlatch_time_parse(const char *text, int64_t *time);
