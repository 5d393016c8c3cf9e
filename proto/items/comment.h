/* A comment on some lines of a plan. Not part of the public API. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

#define COMMENTS_MAX 1000

struct comment {
    int start_line, end_line; /* from 1, and both included */
    struct planlatch_text text;
};

/* Checks an array of comments against a plan of that many lines. */
bool comments_check(const json_t *comments, int64_t line_count, struct planlatch_error *error);

/* For a comment that has been checked, as all that the daemon sends have. */
struct comment comment_of(const json_t *json);
json_t *comment_encode(const struct comment *comment);
