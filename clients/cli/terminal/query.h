/* What commands ask of the daemon, on one connection that the first call opens. */
#pragma once

#include "clients/cli/command.h"

json_t *query_call_new(const struct invocation *invocation, const char *method, json_t *params,
                       struct planlatch_error *error);

/* Before an answer: says who gives it. */
bool query_register(const struct invocation *invocation, struct planlatch_error *error);

/* Before the person is given the terminal: the daemon may restart meanwhile. */
void query_hang_up(void);

/* The {requestId} of the item that an ID on the command line names. For an answer, it fails for an
 * ID that has also named another item. */
json_t *query_resolve(const struct invocation *invocation, const char *id, bool to_answer,
                      struct planlatch_error *error);

/* The whole record of the item that has this whole id. */
json_t *query_get(const struct invocation *invocation, const char *request_id,
                  struct planlatch_error *error);

/* The whole record of the item that an ID on the command line names. */
json_t *query_item(const struct invocation *invocation, const char *id, bool to_answer,
                   struct planlatch_error *error);

/* The session whose `ref` starts with an ID. */
json_t *query_session(const struct invocation *invocation, const char *id,
                      struct planlatch_error *error);

/* Either of those. An ID that fits one of each fails, unless it is the whole of one's name. */
json_t *query_item_or_session(const struct invocation *invocation, const char *id, bool to_answer,
                              struct planlatch_error *error);

/* An array, with those that most need a person first. `params` are those of session.list, and may
 * be NULL. */
json_t *query_sessions(const struct invocation *invocation, json_t *params,
                       struct planlatch_error *error);

/* Reads an item or a session anew, until that shows what is awaited or the deadline has passed.
 * Gives the last record that it had, or NULL if the daemon has no such one any more. */
typedef bool query_condition(const json_t *now, const json_t *before);
json_t *query_await(const struct invocation *invocation, json_t *record, query_condition *is_met,
                    int64_t deadline);

#define QUERY_PAGE_MAX 1000

/* An array of up to `wanted` records, from item.list or prompt.list. `params` is left with a
 * `cursor` only if there are more. */
json_t *query_list(const struct invocation *invocation, const char *method, json_t *params,
                   size_t wanted, struct planlatch_error *error);

/* The pending items that pass the params of item.list, and the sessions that wait in their
 * terminals and pass them too, in the inbox's order. It may give more than `wanted`. While `params`
 * is left with a `cursor`, it gives only the items that are no turns. */
json_t *query_inbox(const struct invocation *invocation, json_t *params, size_t wanted,
                    struct planlatch_error *error);
