/* The connections of one socket: lines in, messages out. They know nothing of what those mean.
 *
 * A connection dies in one place, the handler's `closed`, which runs from the loop or from
 * connection_resume. Sending is therefore safe at any time. */
#pragma once

#include "outgoing.h"
#include <planlatch/framing.h>
#include <uv.h>

#define CONNECTION_UNREAD_MAX ((size_t)32 << 20)

struct connection {
    uv_pipe_t pipe;
    struct pool *pool;
    pid_t pid;
    struct planlatch_framer input;
    size_t half_sent_bytes;
    struct queued_write *queue;
    struct queued_write *deferred; /* the first of the queue that has not been started */
    uint64_t awaited_mark;         /* 0 unless output is deferred */
    size_t queued_bytes;
    size_t holds;
    bool reading, input_ended, drained, write_failed, suspended, closing, closed;
    bool eof_is_hangup; /* set by the handler, for a peer that says it never half-closes */
    struct connection *prev, *next, *backlog_prev, *backlog_next;
};

/* The memory and time that a socket's connections share. The two sockets share none, which is why a
 * flood on one cannot starve the other. */
struct pool {
    const struct connection_handler *handler;
    void *context; /* for the handler */
    struct connection *connections;
    size_t count, input_bytes, output_bytes;

    /* Once the pool has had its share of a loop iteration, connections take turns here. */
    uint64_t spent_ns;
    struct connection *backlog;
    uv_idle_t backlog_runner;
    uv_check_t share_renewer;

    /* After EOF, only this tells "stopped writing" from "gone". */
    int hangups_fd;
    uv_poll_t hangups;
};

struct connection_handler {
    /* Allocates the owner, and gives the zeroed connection inside it. */
    struct connection *(*opened)(struct pool *pool);
    void (*line)(struct connection *connection, char *line, size_t length);
    void (*line_refused)(struct connection *connection, const struct planlatch_error *error);
    void (*written)(struct connection *connection, const char *receipt);
    void (*closed)(struct connection *connection); /* frees the owner */
};

bool pool_init(struct pool *pool, uv_loop_t *loop, const struct connection_handler *handler,
               void *context, struct planlatch_error *error);

/* Closes every connection. The loop must run once more before the pool is freed. */
void pool_close(struct pool *pool);

/* Takes over the descriptor. */
void connection_open(struct pool *pool, int fd, pid_t pid);
void connection_close(struct connection *connection);

enum sending {
    SENDING_WRITTEN,
    SENDING_QUEUED,
    SENDING_DROPPED, /* the peer is gone, or has stopped reading */
};

enum sending connection_send(struct connection *connection, struct outgoing *outgoing);

/* What is sent after the first call waits, in order, until the second has that mark or a higher
 * one. Marks only rise. Lines are handed over meanwhile. */
void connection_defer_output(struct connection *connection, uint64_t mark);
void connection_reach_mark(struct connection *connection, uint64_t mark);

/* Between these two, a connection hands over no line, and does not die even if it is closed. */
void connection_suspend(struct connection *connection);
void connection_resume(struct connection *connection);

/* While it is held, a connection whose peer has only stopped writing stays open. */
void connection_hold(struct connection *connection);
void connection_release(struct connection *connection);
