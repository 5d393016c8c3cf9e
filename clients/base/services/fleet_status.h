/* How a running `fleet share` or `fleet review` is doing, for doctor. It is a file beside the
 * daemon's socket, which the program keeps locked, and removes when it is stopped. */
#pragma once

#include <planlatch/error.h>

struct fleet_status {
    char *path; /* NULL unless it is open */
    int fd;
    json_t *written;
};

/* Fails if that role already runs for this daemon. */
bool fleet_status_open(struct fleet_status *status, const char *socket_path, const char *role,
                       struct planlatch_error *error);
void fleet_status_write(struct fleet_status *status, json_t *findings);
void fleet_status_close(struct fleet_status *status);

/* Adds {state, fix?} to an array. With a fix, something is broken. */
void fleet_status_add(json_t *findings, const char *fix, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The findings; none if that role is not in use. */
json_t *fleet_status_read(const char *socket_path, const char *role);
