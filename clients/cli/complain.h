/* Messages on stderr. */
#pragma once

#include <planlatch/error.h>

void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error and what to do about it, and gives the exit status that goes with it. */
int complain_of(const struct planlatch_error *error);
