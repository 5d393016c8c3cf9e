/* A path on a libuv loop, whose file need not exist yet. */
#pragma once

#include <uv.h>

/* Called when the file may have come, changed or gone. The path may then lead to another file, so
 * the watch is spent. The listener may free it. */
typedef void path_watch_listener(void *context);

/* NULL if it cannot be watched, as when inotify's limit is reached. */
struct path_watch *path_watch_new(uv_loop_t *loop, const char *path, path_watch_listener *listener,
                                  void *context);

/* Takes NULL. */
void path_watch_free(struct path_watch *watch);
