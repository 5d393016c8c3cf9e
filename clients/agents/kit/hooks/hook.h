/* The hook transport: an agent starts a process for each event, gives it JSON on stdin, and reads
 * its reply from stdout. Each hook hands its event to the session's process, which the first one
 * starts. If that dies, the next hook starts another. If it stalls, a hook kills it after five
 * seconds. */
#pragma once

#include "machine.h"

/* It fails behind `planlatch acp`. */
json_t *hook_read_event(struct planlatch_error *error);

/* Prints the reply, unless it is NULL or empty. */
void hook_reply_new(json_t *reply);

struct hook_target {
    const char *agent;
    const char *name; /* tells this session's process from the others of the agent */
    const char *socket;
    const struct session_machine *machine; /* NULL to start no process */
    pid_t process;                         /* the agent's */
    bool is_silent; /* it holds no agent, so it sends no pings, which would wake the process */
};

/* Gives the reply, which is empty if there is nothing to print. NULL if none came. */
json_t *hook_ask(const struct hook_target *target, const json_t *event,
                 struct planlatch_error *error);

/* All of a hook whose parent is the agent, and for which it is safe to print nothing. */
bool hook_call(const struct session_machine *machine, const char *agent, const char *name,
               const char *socket, const json_t *event, struct planlatch_error *error);
