#include "log.h"

#include "proto/support/deadline.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BURST_LINES 20
#define BURST_PERIOD_MS 60000

/* JOURNAL_STREAM is inherited, so it counts only if it names our own stderr. */
static bool writes_to_journal(void) {
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    char identity[48];
    if (!stream || fstat(STDERR_FILENO, &status) < 0)
        return false;
    snprintf(identity, sizeof identity, "%ju:%ju", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    return strcmp(stream, identity) == 0;
}

/* Peers can cause warnings at will, and must not be able to fill the disk with them. */
static int count_in_burst(int priority) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static int64_t burst_ends[LOG_DEBUG];
    static int burst_lines[LOG_DEBUG];
    pthread_mutex_lock(&mutex);
    if (deadline_left(burst_ends[priority]) == 0) {
        burst_ends[priority] = deadline_in(BURST_PERIOD_MS);
        burst_lines[priority] = 0;
    }
    int count = ++burst_lines[priority];
    pthread_mutex_unlock(&mutex);
    return count;
}

void log_line(int priority, const char *format, ...) {
    int count = count_in_burst(priority);
    if (count > BURST_LINES)
        return;
    const char *ending = count == BURST_LINES ? " (quiet for a minute)" : "";

    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (writes_to_journal())
        fprintf(stderr, "<%d>%s%s\n", priority, text, ending);
    else
        fprintf(stderr, "planlatchd: %s%s\n", text, ending);
}
