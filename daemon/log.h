/* The daemon's log, on stderr. Plans, feedback and reasons never go in it. */
#pragma once

#include <syslog.h>

/* `priority` is LOG_ERR, LOG_WARNING or LOG_INFO. A burst of lines is cut short. */
void log_line(int priority, const char *format, ...) __attribute__((format(printf, 2, 3)));
