/* Which processes are agents, so that what runs below one cannot act for the person.
 *
 * Each agent is an empty file in the runtime folder. So a daemon that has just started knows them
 * all, and so does a command that finds no daemon. */
#pragma once

#include "proto/fields.h"

#include <sys/types.h>

#define AGENT_VARIABLE_MAX 64

struct known_agent {
    pid_t pid; /* 0 for none */
    int64_t start_time;
    /* A variable that the agent sets for its commands, or empty. It gives away a command whose
     * parent has gone. */
    char variable[AGENT_VARIABLE_MAX + 1];
};

/* The process that has this pid now. `variable` may be NULL. */
struct known_agent known_agent_of(pid_t pid, const char *variable);

/* The `process` of session.report. NULL stands for none. */
json_t *known_agent_encode(const struct known_agent *agent);
struct known_agent known_agent_decode(struct fields *params);

/* It is an agent until it ends. Does nothing if no such process runs, or if a person's own commands
 * run below it, as they do below a tmux server. */
void known_agents_add(const struct known_agent *agent);

/* Fails, with a message for the caller, if that is an agent or runs below one. `act` completes "an
 * agent cannot". The ancestors of `daemon`, which may be 0, do not count as agents. */
bool known_agents_check_person(pid_t caller, pid_t daemon, const char *act,
                               struct planlatch_error *error);

/* Whether nothing more can be learnt of a caller, because it has ended. */
bool known_agents_caller_has_gone(pid_t caller);
