#pragma once

#include <stdbool.h>

/* The absolute path of a file, given relative to the folder that this program is in. Free it. */
char *program_path(const char *name);

/* The same for a file that is installed under share/planlatch. */
char *program_data_path(const char *name);

/* Runs a program from PATH, with no shell; if `quiet`, on /dev/null. True if it exits 0. */
bool program_run(const char *const *argv, bool quiet);
