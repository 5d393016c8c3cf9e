#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

/* JSON for people to read, with each number as short as it can be and stay the same. Free it. */
char *json_text_indented(const json_t *json, size_t spaces);

/* Parses what an agent wrote, and leaves it as it is. Integers too large for jansson become reals.
 */
json_t *json_text_parse(struct planlatch_text text, struct planlatch_error *error);

/* A time that an agent gives in seconds since 1970, in milliseconds. 0 if it is no such time. */
int64_t json_text_time(const json_t *seconds);

/* The same for Claude's {status, resetsAt} of a usage limit. 0 unless that has been reached. */
int64_t json_text_limit_lifts_at(const json_t *limit);

/* A count, which may be written as a real. 0 if it is none. */
int json_text_count(const json_t *number);
