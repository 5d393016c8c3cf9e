/* A NATS credentials file. libnats can read one too, but not if it has CRLF line ends. */
#pragma once

#include <nats/nats.h>
#include <planlatch/error.h>

/* Checks the file. Each connection reads it again, so that it can be renewed. */
bool credentials_use(natsOptions *options, const char *path, struct planlatch_error *error);
