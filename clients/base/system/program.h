#pragma once

#include <stdbool.h>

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

/* Runs one, gives it `input`, and gives the first line of its output that holds `wanted`. NULL if
 * there is none within 30 s. Free it. */
char *program_ask(const char *const *argv, const char *input, const char *wanted);
