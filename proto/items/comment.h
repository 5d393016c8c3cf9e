/* A comment on some lines of a plan, or of a turn's work. Not part of the public API. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

#define COMMENTS_MAX 1000

struct comment {
    int start_line, end_line; /* from 1, and both included */
    struct planlatch_text text;

    /* The rest is only for the work. */
    struct planlatch_text path;
    bool is_old;                 /* the lines are the old file's */
    bool is_of_turn;             /* it was made on the last turn's diff, and not the task's */
    struct planlatch_text quote; /* those lines as the person saw them, each with an LF; optional */
};

/* Checks an array of comments against a plan of that many lines. */
bool comments_check(const json_t *comments, int64_t line_count, struct planlatch_error *error);

/* In place of that count: they are a draft's, and may be on any line or on the work. */
#define COMMENTS_ANYWHERE INT32_MAX

/* For a comment that has been checked, as all that the daemon sends have. */
struct comment comment_of(const json_t *json);
json_t *comment_encode(const struct comment *comment);
