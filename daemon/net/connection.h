/* One peer's byte stream: lines in, messages out. It knows nothing of what they mean.
 *
 * A connection dies in one place, the handler's `closed`, which runs from the loop or from
 * connection_resume. Sending is therefore safe at any time. */
#pragma once

#include "outgoing.h"
#include <planlatch/framing.h>
#include <uv.h>

#define CONNECTION_UNREAD_MAX ((size_t)32 << 20)

struct pool;
struct queued_write;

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
    bool reading, input_ended, drained, deaf, suspended, closing, closed;
    bool eof_is_hangup; /* set by the handler, for a peer that says it never half-closes */
    struct connection *prev, *next, *backlog_prev, *backlog_next;
};

struct connection_handler {
    /* Allocates the owner, and gives the zeroed connection inside it. */
    struct connection *(*opened)(struct pool *pool);
    void (*line)(struct connection *connection, char *line, size_t length);
    void (*line_refused)(struct connection *connection, const struct planlatch_error *error);
    void (*written)(struct connection *connection, const char *receipt);
    void (*closed)(struct connection *connection); /* frees the owner */
};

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

/* For the pool. */
void connection_take_turn(struct connection *connection);
void connection_drop_half_sent(struct connection *connection);
