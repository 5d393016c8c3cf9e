#include "path_watch.h"

#include "loop.h"
#include "proto/support/alloc.h"

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

struct path_watch {
    uv_fs_event_t changes;
    path_watch_listener *listener;
    void *context;
};

static void on_change(uv_fs_event_t *changes, const char *name, int events, int status) {
    (void)name, (void)events, (void)status;
    const struct path_watch *watch = changes->data;
    uv_fs_event_stop(changes);
    watch->listener(watch->context);
}

/* Until the file exists, the nearest folder above it stands in. */
static bool start(uv_fs_event_t *changes, const char *path) {
    int status = uv_fs_event_start(changes, on_change, path, 0);
    if (status != UV_ENOENT)
        return status == 0;
    AUTO_FREE char *copy = alloc_format("%s", path);
    const char *folder = dirname(copy);
    /* If it is there after all, it came before the watch began, or is a link that leads nowhere. */
    return strcmp(folder, path) != 0 && start(changes, folder) &&
           lstat(path, &(struct stat){0}) < 0;
}

struct path_watch *path_watch_new(uv_loop_t *loop, const char *path, path_watch_listener *listener,
                                  void *context) {
    struct path_watch *watch = alloc_zeroed(1, sizeof *watch);
    *watch = (struct path_watch){.changes.data = watch, .listener = listener, .context = context};
    uv_fs_event_init(loop, &watch->changes);
    if (!start(&watch->changes, path))
        path_watch_free(TAKE(watch));
    return watch;
}

void path_watch_free(struct path_watch *watch) {
    if (watch)
        loop_close_and_free((uv_handle_t *)&watch->changes);
}
