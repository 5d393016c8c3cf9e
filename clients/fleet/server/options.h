/* How to reach the fleet's server, as the command line says. */
#pragma once

#include <nats/nats.h>
#include <planlatch/error.h>

#define SERVER_PATIENCE_MS 3000

struct fleet_server {
    const char *urls;        /* with commas between them; they may hold passwords */
    const char *credentials; /* a file, or NULL */
    const char *authority;   /* a file of certificates to trust, or NULL for the system's */
    const char *machine;     /* the name to share under; NULL for a reviewer */
};

/* Checks the addresses and files. Destroy the result. */
natsOptions *options_new(const struct fleet_server *server, struct planlatch_error *error);

/* The addresses without their passwords. Free it. */
char *options_public_urls(const char *urls);
