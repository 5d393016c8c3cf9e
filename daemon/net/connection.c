#include "connection.h"

#include "daemon/log.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <utlist.h>

#define POOL_INPUT_MAX ((size_t)128 << 20)
#define POOL_OUTPUT_MAX ((size_t)128 << 20)
#define POOL_SHARE_NS 2000000

/* A peer that pipelines calls faster than it reads is paused here, short of being disconnected. */
#define PAUSE_BYTES (CONNECTION_UNREAD_MAX / 2)

struct queued_write {
    uv_write_t request;
    struct outgoing *outgoing;
    uint64_t mark;
    struct queued_write *prev, *next;
};

static uv_stream_t *stream_of(struct connection *connection) {
    return (uv_stream_t *)&connection->pipe;
}

/* The message that the peer is on does not count: its length alone is no fault of the reader. */
static size_t bytes_behind(const struct connection *connection) {
    return connection->queue ? connection->queued_bytes - connection->queue->outgoing->length : 0;
}

/* A shared message counts once towards the pool's total, and no one message can use it all up. */
static size_t pool_cost(const struct outgoing *outgoing) {
    size_t bytes = outgoing->length < PAUSE_BYTES ? outgoing->length : PAUSE_BYTES;
    return sizeof(struct queued_write) + (outgoing->queues ? 0 : bytes);
}

static void enqueue(struct connection *connection, struct queued_write *write) {
    connection->pool->output_bytes += pool_cost(write->outgoing);
    write->outgoing->queues++;
    connection->queued_bytes += write->outgoing->length;
    DL_APPEND(connection->queue, write);
}

static void dequeue(struct connection *connection, struct queued_write *write) {
    DL_DELETE(connection->queue, write);
    connection->queued_bytes -= write->outgoing->length;
    write->outgoing->queues--;
    connection->pool->output_bytes -= pool_cost(write->outgoing);
}

static void drop_deferred(struct connection *connection) {
    while (connection->deferred) {
        AUTO_FREE struct queued_write *write = connection->deferred;
        AUTO_OUTGOING struct outgoing *outgoing = write->outgoing;
        connection->deferred = write->next;
        dequeue(connection, write);
    }
}

static void count_half_sent(struct connection *connection, size_t bytes) {
    connection->pool->input_bytes += bytes - connection->half_sent_bytes;
    connection->half_sent_bytes = bytes;
}

static void run_backlog(uv_idle_t *handle);

static void enter_backlog(struct connection *connection) {
    if (connection->backlog_prev)
        return;
    DL_APPEND2(connection->pool->backlog, connection, backlog_prev, backlog_next);
    uv_idle_start(&connection->pool->backlog_runner, run_backlog);
}

static void leave_backlog(struct pool *pool, struct connection *connection) {
    if (!connection->backlog_prev)
        return;
    DL_DELETE2(pool->backlog, connection, backlog_prev, backlog_next);
    connection->backlog_prev = NULL;
    if (!pool->backlog)
        uv_idle_stop(&pool->backlog_runner);
}

static void on_closed(uv_handle_t *handle) {
    struct connection *connection = handle->data;
    planlatch_framer_deinit(&connection->input);
    connection->closed = true;
    if (!connection->suspended)
        connection->pool->handler->closed(connection);
}

void connection_close(struct connection *connection) {
    if (connection->closing)
        return;
    connection->closing = true;
    struct pool *pool = connection->pool;
    drop_deferred(connection);
    while (connection->queue)
        dequeue(connection, connection->queue); /* libuv hands each back to on_written */
    count_half_sent(connection, 0);
    leave_backlog(pool, connection);
    DL_DELETE(pool->connections, connection);
    pool->count--;
    uv_close((uv_handle_t *)&connection->pipe, on_closed);
}

static void close_if_finished(struct connection *connection) {
    bool awaited = connection->holds && !connection->eof_is_hangup;
    if (connection->drained && (connection->write_failed || (!awaited && !connection->queue)))
        connection_close(connection);
}

void connection_hold(struct connection *connection) {
    connection->holds++;
}

void connection_release(struct connection *connection) {
    connection->holds--;
    close_if_finished(connection);
}

static bool is_paused(const struct connection *connection) {
    return connection->suspended ||
           (!connection->write_failed && bytes_behind(connection) >= PAUSE_BYTES);
}

static void go_on_if_unpaused(struct connection *connection) {
    if (!connection->closing && !connection->reading && !connection->drained &&
        !is_paused(connection))
        enter_backlog(connection);
}

void connection_suspend(struct connection *connection) {
    assert(!connection->suspended);
    connection->suspended = true;
}

void connection_resume(struct connection *connection) {
    assert(connection->suspended);
    connection->suspended = false;
    if (connection->closed)
        connection->pool->handler->closed(connection);
    else
        go_on_if_unpaused(connection);
}

static void on_written(uv_write_t *request, int status) {
    AUTO_FREE struct queued_write *write = request->data;
    AUTO_OUTGOING struct outgoing *outgoing = write->outgoing;
    struct connection *connection = request->handle->data;
    if (connection->closing)
        return;
    dequeue(connection, write);
    if (status < 0)
        connection->write_failed = true;
    else if (outgoing->receipt)
        connection->pool->handler->written(connection, outgoing->receipt);
    go_on_if_unpaused(connection);
    close_if_finished(connection);
}

static bool start_write(struct connection *connection, struct queued_write *write, size_t sent) {
    uv_buf_t rest = {write->outgoing->line + sent, write->outgoing->length - sent};
    write->request.data = write;
    return uv_write(&write->request, stream_of(connection), &rest, 1, on_written) == 0;
}

/* Past the total, whoever has the most unread goes, so that the others carry on. */
static void limit_output(struct pool *pool, const struct connection *spared) {
    while (pool->output_bytes > POOL_OUTPUT_MAX) {
        struct connection *connection, *largest = NULL;
        DL_FOREACH (pool->connections, connection)
            if (connection != spared &&
                connection->queued_bytes > (largest ? largest->queued_bytes : 0))
                largest = connection;
        if (!largest)
            return;
        log_line(LOG_WARNING, "disconnected process %d: too much unread output in total",
                 largest->pid);
        connection_close(largest);
    }
}

static bool queue_rest(struct connection *connection, struct outgoing *outgoing, size_t sent) {
    struct queued_write *write = alloc_zeroed(1, sizeof *write);
    *write = (struct queued_write){.outgoing = outgoing, .mark = connection->awaited_mark};
    if (!write->mark && !start_write(connection, write, sent)) {
        free(write);
        return false;
    }
    if (write->mark && !connection->deferred)
        connection->deferred = write;
    outgoing_share(outgoing);
    enqueue(connection, write);
    limit_output(connection->pool, connection);
    return true;
}

void connection_defer_output(struct connection *connection, uint64_t mark) {
    connection->awaited_mark = mark;
}

void connection_reach_mark(struct connection *connection, uint64_t mark) {
    if (connection->awaited_mark <= mark)
        connection->awaited_mark = 0;
    while (connection->deferred && connection->deferred->mark <= mark) {
        if (start_write(connection, connection->deferred, 0)) {
            connection->deferred = connection->deferred->next;
            continue;
        }
        drop_deferred(connection);
        connection->write_failed = true;
        go_on_if_unpaused(connection);
        close_if_finished(connection);
    }
}

enum sending connection_send(struct connection *connection, struct outgoing *outgoing) {
    if (connection->closing || connection->write_failed)
        return SENDING_DROPPED;
    if (bytes_behind(connection) >= CONNECTION_UNREAD_MAX) {
        log_line(LOG_WARNING, "disconnected process %d: it has stopped reading", connection->pid);
        connection_close(connection);
        return SENDING_DROPPED;
    }
    int sent =
        connection->awaited_mark
            ? 0
            : uv_try_write(stream_of(connection), &(uv_buf_t){outgoing->line, outgoing->length}, 1);
    if (sent == UV_EAGAIN)
        sent = 0;
    if (sent >= 0 && (size_t)sent == outgoing->length)
        return SENDING_WRITTEN;
    if (sent >= 0 && queue_rest(connection, outgoing, (size_t)sent))
        return SENDING_QUEUED;
    /* A peer that is gone may have left calls behind, and those are still carried out. */
    connection->write_failed = true;
    close_if_finished(connection);
    return SENDING_DROPPED;
}

static void refuse_line(struct connection *connection, const char *what, size_t limit) {
    struct planlatch_error error;
    planlatch_fail(&error, PLANLATCH_ERROR_LIMIT, "%s the limit of %zu MiB, so it was discarded",
                   what, limit >> 20);
    connection->pool->handler->line_refused(connection, &error);
}

/* Past the total, the longest half-sent line goes. */
static void limit_input(struct pool *pool) {
    while (pool->input_bytes > POOL_INPUT_MAX) {
        struct connection *connection, *largest = pool->connections;
        DL_FOREACH (pool->connections, connection)
            if (connection->half_sent_bytes > largest->half_sent_bytes)
                largest = connection;
        log_line(LOG_WARNING, "dropped a half-sent line from process %d: too much unfinished input",
                 largest->pid);
        planlatch_framer_discard(&largest->input);
        count_half_sent(largest, 0);
        refuse_line(largest, "the line is the longest of the half-sent lines that together passed",
                    POOL_INPUT_MAX);
    }
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer);

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)handle, (void)suggested;
    static char bytes[65536];
    *buffer = (uv_buf_t){bytes, sizeof bytes};
}

static void set_reading(struct connection *connection, bool reading) {
    if (connection->closing || connection->reading == reading)
        return;
    connection->reading = reading;
    if (reading)
        uv_read_start(stream_of(connection), lend_buffer, on_read);
    else
        uv_read_stop(stream_of(connection));
}

static void await_input(struct connection *connection) {
    if (connection->input_ended) {
        connection->drained = true;
        close_if_finished(connection);
        uv_os_fd_t fd;
        if (uv_fileno((uv_handle_t *)&connection->pipe, &fd) == 0 &&
            !linux_hangups_add(connection->pool->hangups_fd, fd, connection))
            connection_close(connection);
        return;
    }
    set_reading(connection, true);
    count_half_sent(connection, planlatch_framer_held(&connection->input));
    limit_input(connection->pool);
}

/* Handles one line. True if there may be another. */
static bool handle_line(struct connection *connection) {
    if (is_paused(connection)) {
        set_reading(connection, false);
        return false;
    }
    char *line;
    size_t length;
    struct pool *pool = connection->pool;
    enum planlatch_frame frame = planlatch_framer_next(&connection->input, &line, &length);
    if (frame == PLANLATCH_FRAME_NONE) {
        await_input(connection);
        return false;
    }
    uint64_t started = uv_hrtime();
    if (frame == PLANLATCH_FRAME_LINE)
        pool->handler->line(connection, line, length);
    else
        refuse_line(connection, "the line is longer than", PLANLATCH_LINE_MAX);
    pool->spent_ns += uv_hrtime() - started;
    return !connection->closing;
}

static void run_backlog(uv_idle_t *handle) {
    struct pool *pool = handle->data;
    while (pool->backlog && pool->spent_ns < POOL_SHARE_NS) {
        struct connection *connection = pool->backlog;
        leave_backlog(pool, connection);
        if (handle_line(connection))
            enter_backlog(connection);
    }
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    struct connection *connection = stream->data;
    if (count < 0) {
        connection->input_ended = true;
        set_reading(connection, false);
    }
    uv_buf_t bytes = count < 0 ? (uv_buf_t){"\n", 1} : (uv_buf_t){buffer->base, (size_t)count};
    if (!planlatch_framer_feed(&connection->input, bytes.base, bytes.len))
        alloc_check(NULL);
    /* The framer may hold whole lines now, and those must not be dropped as half-sent. */
    count_half_sent(connection, 0);

    while (connection->pool->spent_ns < POOL_SHARE_NS)
        if (!handle_line(connection))
            return;
    set_reading(connection, false);
    enter_backlog(connection);
}

void connection_open(struct pool *pool, int fd, pid_t pid) {
    struct connection *connection = pool->handler->opened(pool);
    connection->pool = pool;
    connection->pid = pid;
    connection->input.limit = PLANLATCH_LINE_MAX;
    DL_APPEND(pool->connections, connection);
    pool->count++;
    uv_pipe_init(pool->hangups.loop, &connection->pipe, 0);
    connection->pipe.data = connection;
    if (uv_pipe_open(&connection->pipe, fd) < 0) {
        close(fd);
        connection_close(connection);
    }
    set_reading(connection, true);
}

static void renew_share(uv_check_t *handle) {
    struct pool *pool = handle->data;
    pool->spent_ns = 0;
}

static void close_one(void *connection) {
    connection_close(connection);
}

static void close_hung_up(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    struct pool *pool = handle->data;
    linux_hangups_take(pool->hangups_fd, close_one);
}

bool pool_init(struct pool *pool, uv_loop_t *loop, const struct connection_handler *handler,
               void *context, struct planlatch_error *error) {
    int hangups_fd = linux_hangups_open();
    if (hangups_fd < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot watch for hang-ups: %s",
                              strerror(errno));
    *pool = (struct pool){.handler = handler, .context = context, .hangups_fd = hangups_fd};
    uv_idle_init(loop, &pool->backlog_runner);
    uv_check_init(loop, &pool->share_renewer);
    uv_poll_init(loop, &pool->hangups, hangups_fd);
    pool->backlog_runner.data = pool->share_renewer.data = pool->hangups.data = pool;
    uv_check_start(&pool->share_renewer, renew_share);
    uv_poll_start(&pool->hangups, UV_READABLE, close_hung_up);
    return true;
}

void pool_close(struct pool *pool) {
    if (!pool->handler)
        return;
    while (pool->connections)
        connection_close(pool->connections);
    uv_close((uv_handle_t *)&pool->backlog_runner, NULL);
    uv_close((uv_handle_t *)&pool->share_renewer, NULL);
    uv_close((uv_handle_t *)&pool->hangups, NULL);
    close(pool->hangups_fd);
}
