/* The baseline for the daemon: copies bytes between its first two connections, and parses nothing.
 */
#include <uv.h>

static uv_pipe_t peers[2];

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)handle, (void)suggested;
    static char bytes[65536];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void on_read(uv_stream_t *from, ssize_t count, const uv_buf_t *buffer) {
    uv_stream_t *to = (uv_stream_t *)&peers[from == (uv_stream_t *)&peers[0]];
    if (count < 0 ||
        (count && uv_try_write(to, &(uv_buf_t){buffer->base, (size_t)count}, 1) != count))
        uv_stop(from->loop);
}

static void on_connection(uv_stream_t *listener, int status) {
    static int count;
    if (status < 0 || count == 2)
        return;
    uv_pipe_init(listener->loop, &peers[count], 0);
    uv_accept(listener, (uv_stream_t *)&peers[count++]);
    for (int i = 0; count == 2 && i < count; i++)
        uv_read_start((uv_stream_t *)&peers[i], lend_buffer, on_read);
}

int main(int argc, char **argv) {
    uv_pipe_t listener;
    uv_pipe_init(uv_default_loop(), &listener, 0);
    if (argc != 2 || uv_pipe_bind(&listener, argv[1]) ||
        uv_listen((uv_stream_t *)&listener, 2, on_connection))
        return 1;
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
