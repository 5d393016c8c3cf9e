/* What Linux tells of another process of this user's. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

enum agent_process {
    AGENT_RUNNING,
    AGENT_SUSPENDED,
    AGENT_GONE,
};

enum agent_process process_state(pid_t process);

/* Whether that is one of its arguments. */
bool process_has_argument(pid_t process, const char *argument);

/* The same, alone or with "=" and a value. */
bool process_has_option(pid_t process, const char *option);

bool process_has_terminal(pid_t process, int fd);

/* A variable of the environment that it started with, or NULL. Free it. */
char *process_variable(pid_t process, const char *name);

/* Where a link such as "cwd", "exe" or "fd/0" leads, or NULL. Free it. */
char *process_link(pid_t process, const char *name);

/* A path by which any process can open what this one has open. Free it. */
char *process_own_descriptor(int fd);

/* When it last read its terminal, or 0 if its input is none. This moves on in steps of 8 s. */
time_t process_last_input(pid_t process);

/* The process at the other end of a Unix socket. 0 unless that is this user's. */
pid_t process_at_socket(int fd);
