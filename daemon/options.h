#pragma once

#include <stdbool.h>
#include <stdint.h>

struct options {
    const char *socket, *agent_socket, *state_dir; /* NULL for the default */
    int64_t grace_ms;
    int64_t retention_ms; /* 0 to keep everything */
    bool drops_prompts;
};

/* Exits after --help or --version, and with status 2 on bad usage. */
struct options options_parse(int argc, char **argv);
