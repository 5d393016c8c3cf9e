/* Answers to the items that one command names. None is sent unless all can be.
 *
 * Whatever is wrong is complained of at once, and the first such thing sets the exit status. */
#pragma once

#include "clients/cli/command.h"
#include "proto/support/cleanup.h"

struct batch_entry {
    json_t *record;   /* as it was last read */
    char *digest;     /* that the person gave, or NULL */
    json_t *answer;   /* for the command to set */
    json_t *as_taken; /* that answer as the agent would get it, once it has been checked */
    bool was_sent;
};

/* Start with the first member alone. */
struct batch {
    const struct invocation *invocation;
    struct batch_entry *entries;
    size_t count;
    bool is_several; /* the command names more than one */
    int status;
};

#define AUTO_BATCH CLEANUP(batch_deinit)

void batch_deinit(struct batch *batch);

void batch_add(struct batch *batch, json_t *record, const char *digest);

/* Adds what the first operands name, each as ID or ID@DIGEST. The command must then put an item in
 * the place of each session. */
void batch_add_operands(struct batch *batch, int count, bool takes_sessions);

/* `record` is the item or session that the error is about. */
void batch_refuse(struct batch *batch, const json_t *record, const struct planlatch_error *error);

/* Has the daemon check each answer. False if anything is wrong, so that nothing may be sent. */
bool batch_check(struct batch *batch);

/* Sends each answer, and takes the record that comes back. */
void batch_send(struct batch *batch);

/* In place of that: prints the reply that the first turn's agent would get. */
void batch_print_unsent(struct batch *batch);

/* Prints how each answer that was sent has fared. */
void batch_print(const struct batch *batch);
