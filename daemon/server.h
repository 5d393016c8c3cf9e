/* Puts the daemon together, and takes it apart. */
#pragma once

#include <planlatch/error.h>
#include <stdint.h>

struct options {
    const char *socket, *agent_socket, *state_dir; /* NULL for the default */
    int64_t grace_ms;
    int64_t retention_ms; /* 0 to keep everything */
    bool drops_prompts;
};

/* Serves until SIGTERM or SIGINT. False if it could not start. */
bool server_run(const struct options *options, struct planlatch_error *error);
