#pragma once

#include <planlatch/error.h>

/* The absolute path of a file, given relative to the folder that this program is in. Free it. */
char *program_path(const char *name);

/* The same for a file that is installed under share/planlatch. */
char *program_data_path(const char *name);

/* Where a shell would find a program, or NULL. Free it. */
char *program_on_path(const char *name);

/* The absolute paths that lead to this planlatch: the one that it was started by, the one on PATH,
 * and the real one. The first two may be links, which outlast an upgrade that moves the third. */
#define PROGRAM_ROUTES 3

/* NULL if that route does not lead here. Free it. */
char *program_route(int route);

/* Runs a program from PATH, with no shell; if `quiet`, on /dev/null. True if it exits 0. */
bool program_run(const char *const *argv, bool quiet);

/* For one that need not end by itself, such as a server: gives it `input`, and kills it at the
 * first line of its output that holds `wanted`. Gives that line, or NULL after 30 s. Free it. */
char *program_ask(const char *const *argv, const char *input, const char *wanted);

/* Runs one to its end with no terminal, and gives its output less the last line's end. If it fails,
 * the error has what it said on stderr. A negative timeout is none. Free it. */
char *program_output(const char *const *argv, int timeout_ms, struct planlatch_error *error);

/* Makes what a program said into an error of one line. A long text keeps its start and its end. */
void program_fail_with_words(struct planlatch_error *error, const char *words);
