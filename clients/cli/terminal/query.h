/* What commands ask of the daemon, on one connection that the first call opens. */
#pragma once

#include "clients/cli/command.h"

json_t *query_call_new(const struct invocation *invocation, const char *method, json_t *params,
                       struct planlatch_error *error);

/* Before the person is given the terminal: the daemon may restart meanwhile. */
void query_hang_up(void);

/* The {requestId} of the item that an ID on the command line names. For an answer, it fails for an
 * ID that has also named another item. */
json_t *query_resolve(const struct invocation *invocation, const char *id, bool to_answer,
                      struct planlatch_error *error);

/* The whole record of the item that the first operand names. */
json_t *query_item(const struct invocation *invocation, bool to_answer,
                   struct planlatch_error *error);

/* An array, with those that most need a person first. */
json_t *query_sessions(const struct invocation *invocation, struct planlatch_error *error);

#define QUERY_PAGE_MAX 1000

/* An array of up to `wanted` records, from item.list or prompt.list. `params` is left with a
 * `cursor` only if there are more. */
json_t *query_list(const struct invocation *invocation, const char *method, json_t *params,
                   size_t wanted, struct planlatch_error *error);
