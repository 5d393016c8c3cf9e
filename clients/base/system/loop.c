#include "loop.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool loop_open(uv_loop_t *loop, struct planlatch_error *error) {
    /* libuv aborts if a descriptor of its own gets the number of a closed standard stream. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    int status = uv_loop_init(loop);
    if (status < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot start an event loop: %s",
                              uv_strerror(status));
    return true;
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_close(uv_loop_t *loop) {
    uv_walk(loop, close_handle, NULL);
    while (uv_loop_close(loop) == UV_EBUSY)
        uv_run(loop, UV_RUN_NOWAIT);
}

static void free_owner(uv_handle_t *handle) {
    free(handle->data);
}

void loop_close_and_free(uv_handle_t *handle) {
    uv_close(handle, free_owner);
}
