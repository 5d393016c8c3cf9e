#include "pool.h"

#include "daemon/log.h"
#include "proto/support/linux.h"

#include <errno.h>
#include <string.h>
#include <utlist.h>

#define SHARE_NS 2000000

bool pool_has_time(const struct pool *pool) {
    return pool->spent_ns < SHARE_NS;
}

static void renew_share(uv_check_t *handle) {
    struct pool *pool = handle->data;
    pool->spent_ns = 0;
}

static void run_backlog(uv_idle_t *handle) {
    struct pool *pool = handle->data;
    while (pool->backlog && pool_has_time(pool)) {
        struct connection *connection = pool->backlog;
        pool_leave_backlog(pool, connection);
        connection_take_turn(connection);
    }
}

void pool_enter_backlog(struct pool *pool, struct connection *connection) {
    if (connection->backlog_prev)
        return;
    DL_APPEND2(pool->backlog, connection, backlog_prev, backlog_next);
    uv_idle_start(&pool->backlog_runner, run_backlog);
}

void pool_leave_backlog(struct pool *pool, struct connection *connection) {
    if (!connection->backlog_prev)
        return;
    DL_DELETE2(pool->backlog, connection, backlog_prev, backlog_next);
    connection->backlog_prev = NULL;
    if (!pool->backlog)
        uv_idle_stop(&pool->backlog_runner);
}

static void close_one(void *connection) {
    connection_close(connection);
}

static void close_hung_up(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    struct pool *pool = handle->data;
    linux_hangups_take(pool->hangups_fd, close_one);
}

void pool_watch_hangup(struct pool *pool, struct connection *connection) {
    uv_os_fd_t fd = -1;
    uv_fileno((uv_handle_t *)&connection->pipe, &fd);
    if (!linux_hangups_add(pool->hangups_fd, fd, connection))
        connection_close(connection);
}

void pool_limit_input(struct pool *pool) {
    while (pool->input_bytes > POOL_INPUT_MAX) {
        struct connection *connection, *largest = pool->connections;
        DL_FOREACH (pool->connections, connection)
            if (connection->half_sent_bytes > largest->half_sent_bytes)
                largest = connection;
        log_line(LOG_WARNING, "dropped a half-sent line from process %d: too much unfinished input",
                 largest->pid);
        connection_drop_half_sent(largest);
    }
}

void pool_limit_output(struct pool *pool, const struct connection *spared) {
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
