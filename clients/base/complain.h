/* Messages on stderr, and the exit statuses that go with them. */
#pragma once

#include <planlatch/error.h>

enum exit_status {
    EXIT_REJECTED = 1, /* from request; for other commands, a failure with no status of its own */
    EXIT_USAGE = 2,
    EXIT_ENDED = 3,
    EXIT_NO_DAEMON = 4,
    EXIT_EXIT_ONLY = 5,
};

void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error and what to do about it, and gives the exit status that goes with it. */
int complain_of(const struct planlatch_error *error);
