/* A turn's work as rows of a terminal. */
#pragma once

#include "layout.h"

/* How large the work is and what to know of it, its first `most` files, and the plan's paths that
 * did not change. `files` are the record's or a diff's, and each one's rows have its place among
 * them as their line, from 1. `read` has the marks of a draft, and may be NULL. */
void layout_add_files(struct layout *layout, const json_t *record, const json_t *files, size_t most,
                      const json_t *read);

/* The size of the whole task's diff or the last turn's, and what to know before reading it. `work`
 * may be NULL. */
void layout_add_diff_notice(struct layout *layout, const json_t *record, const json_t *work,
                            bool of_turn);

/* A rule, and under it a file's path, counts and facts. Only those have the `line`. */
void layout_add_file_head(struct layout *layout, const json_t *file, bool is_read, int line);

/* The lines of one file, ready to be laid out in any order. */
struct file_lines {
    struct diff diff;
    size_t *partners;
    int digits; /* of its highest line number */
};

/* Borrows the file's patch. */
struct file_lines file_lines_of(const json_t *file);
void file_lines_deinit(struct file_lines *lines);

/* One of them, after its numbers. */
void layout_add_file_line(struct layout *layout, const struct file_lines *lines, size_t index,
                          int line);

/* A comment away from its lines: with its path, and the start of its quote. */
void layout_add_quoted_comment(struct layout *layout, const json_t *comment, int look,
                               const char *label);
