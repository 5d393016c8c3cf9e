/* The connections of one socket, and the memory and time that they share. The two sockets share
 * none, which is why a flood on one cannot starve the other. */
#pragma once

#include "connection.h"

#define POOL_INPUT_MAX ((size_t)128 << 20)
#define POOL_OUTPUT_MAX ((size_t)128 << 20)

struct pool {
    const struct connection_handler *handler;
    void *context; /* for the handler */
    struct connection *connections;
    size_t count, input_bytes, output_bytes;

    /* Once the pool has had its share of a loop iteration, connections take turns in the backlog.
     */
    uint64_t spent_ns;
    struct connection *backlog;
    uv_idle_t backlog_runner;
    uv_check_t share_renewer;

    /* After EOF, only this tells "stopped writing" from "gone". */
    int hangups_fd;
    uv_poll_t hangups;
};

bool pool_init(struct pool *pool, uv_loop_t *loop, const struct connection_handler *handler,
               void *context, struct planlatch_error *error);

/* Closes every connection. The loop must run once more before the pool is freed. */
void pool_close(struct pool *pool);

bool pool_has_time(const struct pool *pool);
void pool_enter_backlog(struct pool *pool, struct connection *connection);
void pool_leave_backlog(struct pool *pool, struct connection *connection);

/* Has the connection closed once its peer has closed both directions. */
void pool_watch_hangup(struct pool *pool, struct connection *connection);

/* Past a total, these take it out on whoever holds the most, so that the others carry on. */
void pool_limit_input(struct pool *pool);
void pool_limit_output(struct pool *pool, const struct connection *spared);
