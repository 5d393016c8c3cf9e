/* What a session's process sleeps for: a change to a file, the end of a process, or a time.
 *
 * Each time it looks, it names all that it still waits for, between wakeups_begin and wakeups_end.
 * Where the kernel cannot watch something, as when inotify's limit is reached, a timer stands in.
 */
#pragma once

#include <stdbool.h>
#include <uv.h>

struct wakeups;

/* The listener is called from the loop, and may free the wakeups. */
struct wakeups *wakeups_new(uv_loop_t *loop, void (*listener)(void *context), void *context);
void wakeups_free(struct wakeups *wakeups);

void wakeups_begin(struct wakeups *wakeups);
void wakeups_end(struct wakeups *wakeups);

/* The file need not exist yet, and may be replaced. `path` may be NULL. */
void wakeups_on_change(struct wakeups *wakeups, const char *path);

/* True if the process has ended already. */
bool wakeups_on_end(struct wakeups *wakeups, pid_t process);

/* The loop's clock, in milliseconds. */
int64_t wakeups_now(const struct wakeups *wakeups);

/* The soonest time counts. */
void wakeups_in(struct wakeups *wakeups, int64_t delay_ms);
