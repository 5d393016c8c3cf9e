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

/* Checks the addresses and files. */
bool options_init(struct server_options *options, const struct fleet_server *server,
                  struct planlatch_error *error);
void options_deinit(struct server_options *options);

/* The addresses without their passwords. Free it. */
char *options_public_urls(const char *urls);
