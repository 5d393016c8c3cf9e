/* Which runs of `*` and `~` are taken as emphasis: those around whole words. Markdown takes many
 * more, such as those of a glob or a product. Offsets are into a safe, NUL-terminated text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A run of one character. */
struct run {
    size_t start, end;
};

/* The whole run that the byte at `at` is in. */
struct run run_at(const char *text, size_t at);

/* Whether only opening punctuation lies between the run and the gap before its word. */
bool run_starts_word(const char *text, struct run run);

/* Whether a command such as `rm` comes earlier in the run's clause. To a shell, stars around a word
 * are a glob, and backticks run what is between them. */
bool run_is_in_command(const char *text, struct run run);

/* Whether the run could be either end of emphasis. */
bool emphasis_may_use(const char *text, struct run run);

/* Whether two runs that Markdown has paired are emphasis. */
bool emphasis_is_between(const char *text, struct run opener, struct run closer);
