#include "loop_fixture.h"

#include <poll.h>
#include <sys/socket.h>

uv_loop_t loop;

void loop_set_up(void) {
    signal(SIGPIPE, SIG_IGN);
    ck_assert_int_eq(uv_loop_init(&loop), 0);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_tear_down(void) {
    uv_walk(&loop, close_handle, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
}

void loop_turn(void) {
    uv_run(&loop, UV_RUN_NOWAIT);
    if (uv_backend_timeout(&loop))
        poll(&(struct pollfd){.fd = uv_backend_fd(&loop), .events = POLLIN}, 1, 1);
}

struct far_end far_end_connect(struct pool *pool) {
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    connection_open(pool, ends[0], 42);
    return (struct far_end){.fd = ends[1]};
}

void far_end_close(struct far_end *end) {
    close(end->fd);
    planlatch_framer_deinit(&end->input);
}

void far_end_send(struct far_end *end, const char *bytes) {
    for (size_t left = strlen(bytes); left; loop_turn()) {
        ssize_t count = write(end->fd, bytes, left);
        if (count > 0) {
            bytes += count;
            left -= (size_t)count;
        }
    }
}

const char *far_end_next_line(struct far_end *end) {
    char *line, bytes[65536];
    size_t length;
    while (planlatch_framer_next(&end->input, &line, &length) != PLANLATCH_FRAME_LINE) {
        ssize_t count = read(end->fd, bytes, sizeof bytes);
        if (count == 0)
            return NULL;
        if (count > 0)
            ck_assert(planlatch_framer_feed(&end->input, bytes, (size_t)count));
        else
            loop_turn();
    }
    return keep_string(alloc_string((struct planlatch_text){line, length}));
}
