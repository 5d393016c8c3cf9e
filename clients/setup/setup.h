/* planlatch setup and planlatch doctor. Both give an exit status. */
#pragma once

#include <stdbool.h>

struct setup_options {
    const char *socket; /* NULL for the default */
    char **agents;      /* NULL-terminated; none for all that are installed */
    bool remove, dry_run, no_service, permissions, replies;
};

int setup_run(const struct setup_options *options);
int doctor_run(const char *socket);
