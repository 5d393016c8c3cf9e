#include "wakeups.h"

#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "clients/base/system/path_watch.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"

#include <string.h>
#include <sys/queue.h>

#define UNWATCHED_EVERY_MS 250

/* A file or a process. */
struct source {
    struct wakeups *wakeups;
    bool is_named; /* since wakeups_begin */
    LIST_ENTRY(source) link;

    char *path;
    struct path_watch *changes; /* NULL until the next look, once it has changed */

    pid_t process;
    int end; /* -1 if the process cannot be watched */
    struct fd_watch *end_watch;
    bool has_ended;
};

struct wakeups {
    uv_timer_t timer;
    void (*listener)(void *context);
    void *context;
    LIST_HEAD(, source) sources;
};

struct wakeups *wakeups_new(uv_loop_t *loop, void (*listener)(void *context), void *context) {
    struct wakeups *wakeups = alloc_zeroed(1, sizeof *wakeups);
    *wakeups = (struct wakeups){.listener = listener, .context = context};
    uv_timer_init(loop, &wakeups->timer);
    wakeups->timer.data = wakeups;
    return wakeups;
}

void wakeups_free(struct wakeups *wakeups) {
    wakeups_begin(wakeups);
    wakeups_end(wakeups);
    loop_close_and_free((uv_handle_t *)&wakeups->timer);
}

void wakeups_begin(struct wakeups *wakeups) {
    uv_timer_stop(&wakeups->timer);
    struct source *source;
    LIST_FOREACH (source, &wakeups->sources, link)
        source->is_named = false;
}

static void source_free(struct source *source) {
    LIST_REMOVE(source, link);
    free(source->path);
    path_watch_free(source->changes);
    fd_watch_free(source->end_watch);
    cleanup_descriptor(&source->end);
    free(source);
}

void wakeups_end(struct wakeups *wakeups) {
    for (struct source *source = LIST_FIRST(&wakeups->sources), *next; source; source = next) {
        next = LIST_NEXT(source, link);
        if (!source->is_named)
            source_free(source);
    }
}

static void on_time(uv_timer_t *timer) {
    const struct wakeups *wakeups = timer->data;
    wakeups->listener(wakeups->context);
}

int64_t wakeups_now(const struct wakeups *wakeups) {
    return (int64_t)uv_now(wakeups->timer.loop);
}

void wakeups_in(struct wakeups *wakeups, int64_t delay_ms) {
    uint64_t delay = delay_ms > 0 ? (uint64_t)delay_ms : 0;
    if (!uv_is_active((uv_handle_t *)&wakeups->timer) ||
        delay < uv_timer_get_due_in(&wakeups->timer))
        uv_timer_start(&wakeups->timer, on_time, delay, 0);
}

static struct source *source_new(struct wakeups *wakeups) {
    struct source *source = alloc_zeroed(1, sizeof *source);
    *source = (struct source){.wakeups = wakeups, .end = -1};
    LIST_INSERT_HEAD(&wakeups->sources, source, link);
    return source;
}

static void on_change(void *context) {
    struct source *source = context;
    path_watch_free(TAKE(source->changes));
    wakeups_in(source->wakeups, 0);
}

void wakeups_on_change(struct wakeups *wakeups, const char *path) {
    if (!path)
        return;
    struct source *source = LIST_FIRST(&wakeups->sources);
    while (source && !(source->path && strcmp(source->path, path) == 0))
        source = LIST_NEXT(source, link);
    if (!source) {
        source = source_new(wakeups);
        source->path = alloc_format("%s", path);
    }
    source->is_named = true;
    if (source->changes)
        return;
    source->changes = path_watch_new(wakeups->timer.loop, path, on_change, source);
    /* The file may have changed between its last reading and the start of the watch. */
    wakeups_in(wakeups, source->changes ? 0 : UNWATCHED_EVERY_MS);
}

static void on_end(void *context) {
    struct source *source = context;
    fd_watch_set(source->end_watch, 0);
    source->has_ended = true;
    wakeups_in(source->wakeups, 0);
}

bool wakeups_on_end(struct wakeups *wakeups, pid_t process) {
    struct source *source = LIST_FIRST(&wakeups->sources);
    while (source && (source->path || source->process != process))
        source = LIST_NEXT(source, link);
    if (!source) {
        source = source_new(wakeups);
        source->process = process;
        source->end = process_end_open(process);
        if (source->end >= 0) {
            source->end_watch = fd_watch_new(wakeups->timer.loop, source->end, on_end, source);
            fd_watch_set(source->end_watch, POLLIN);
        }
    }
    source->is_named = true;
    if (source->end < 0 && !source->has_ended) {
        source->has_ended = process_has_ended(process);
        if (!source->has_ended)
            wakeups_in(wakeups, UNWATCHED_EVERY_MS);
    }
    return source->has_ended;
}
