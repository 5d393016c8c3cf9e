/* How to reach the fleet's server, as the command line says. */
#pragma once

#include <nats/nats.h>
#include <planlatch/error.h>

#define SERVER_PATIENCE_MS 3000
#define SERVER_URLS_MAX 16

struct fleet_server {
    const char *urls;        /* with commas between them; they may hold passwords */
    const char *credentials; /* a file, or NULL */
    const char *authority;   /* a file of certificates to trust, or NULL for the system's */
    const char *machine;     /* the name to share under; NULL for a reviewer */
};

struct server_options {
    natsOptions *nats; /* all but the address */
    char *urls[SERVER_URLS_MAX];
    unsigned url_count;
};

/* Once. It checks the addresses and files. The options last as long as the process, since the
 * thread of a stalled dial may too. */
const struct server_options *options_load(const struct fleet_server *server,
                                          struct planlatch_error *error);

/* The addresses without their passwords. Free it. */
char *options_public_urls(const char *urls);
