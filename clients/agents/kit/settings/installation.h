#pragma once

#include <stdbool.h>

/* What setup connects. */
struct installation {
    const char *agent;   /* its name */
    const char *folder;  /* its configuration folder */
    const char *program; /* the path by which it is to run planlatch */
    const char *socket;  /* NULL for the default */
    bool permissions;    /* setup --permissions */
};
