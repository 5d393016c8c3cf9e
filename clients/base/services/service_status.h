/* How the fleet's programs and the pushes are doing, for doctor and the inboxes. Each has a file
 * beside the daemon's socket, which it keeps locked, and removes when it is stopped. */
#pragma once

#include <planlatch/error.h>

struct service_status {
    char *path; /* NULL unless it is open */
    int fd;
    json_t *written;
};

/* `service` is "fleet share", "fleet review", or "pushes" and a suffix that tells topics apart.
 * Fails if that one already runs for this daemon. */
bool service_status_open(struct service_status *status, const char *socket_path,
                         const char *service, struct planlatch_error *error);
void service_status_write(struct service_status *status, json_t *findings);
void service_status_close(struct service_status *status);

/* Adds {state, fix?} to an array. With a fix it is a problem, which the inboxes show too. */
void service_status_add(json_t *findings, const char *fix, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The findings of all that are in use, as {service, state, fix?}. `socket` may be NULL for the
 * default. A service must not call these two, since that would drop its lock. */
json_t *service_status_findings(const char *socket);

/* The problems among them, as lines of untrusted text. */
json_t *service_status_problems(const char *socket);
