#include "complain.h"

#include <stdarg.h>

void complain(const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* Messages quote arguments and file names. */
    for (char *byte = text; *byte; byte++)
        if ((unsigned char)*byte < ' ' || *byte == '\x7F')
            *byte = '?';
    fprintf(stderr, "planlatch: %s\n", text);
}

int complain_of(const struct planlatch_error *error) {
    complain("%s", error->message);
    switch (error->code) {
    case PLANLATCH_ERROR_UNREACHABLE:
        fputs("Start it with 'systemctl --user start planlatch.socket', or run 'planlatchd'.\n",
              stderr);
        return EXIT_NO_DAEMON;
    case PLANLATCH_ERROR_NOT_FOUND:
        fputs("'planlatch list --all' shows the items and their ids.\n", stderr);
        return EXIT_USAGE;
    case PLANLATCH_ERROR_NOT_STORED:
        fputs("Nothing was changed. Check the daemon's disk and its log, then try again.\n",
              stderr);
        return EXIT_NO_DAEMON;
    default:
        return EXIT_USAGE;
    }
}
