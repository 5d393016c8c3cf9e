#include "supervisor.h"

#include "proto/support/alloc.h"

#include <string.h>
#include <sys/un.h>
#include <systemd/sd-daemon.h>

#define STATUS_DELAY_MS 250
#define FAILURE_PAUSE_SECONDS 5

static bool has_file_name(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return slash && strcmp(slash + 1, name) == 0;
}

/* The sockets of one unit share a name, so only the address tells them apart. A guess could give
 * an agent the control socket. */
static struct listener *listener_for(const char *path, struct listener *control,
                                     struct listener *agent) {
    if (strcmp(path, agent->path) == 0 || has_file_name(path, "agent.sock"))
        return agent;
    if (strcmp(path, control->path) == 0 || has_file_name(path, "control.sock"))
        return control;
    return NULL;
}

bool supervisor_adopt_sockets(struct listener *control, struct listener *agent,
                              struct planlatch_error *error) {
    int count = sd_listen_fds(true);
    for (int fd = SD_LISTEN_FDS_START; fd < SD_LISTEN_FDS_START + count; fd++) {
        struct sockaddr_un address = {0};
        if (sd_is_socket_unix(fd, SOCK_STREAM, true, NULL, 0) > 0)
            getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address - 1});
        struct listener *listener = listener_for(address.sun_path, control, agent);
        if (!listener || listener->fd >= 0)
            return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                                  "systemd passed the socket \"%s\"; name it control.sock or "
                                  "agent.sock, or give its path to --socket or --agent-socket",
                                  address.sun_path);
        free(listener->path);
        listener->path = alloc_format("%s", address.sun_path);
        listener->fd = fd;
    }
    return true;
}

static void report_status(uv_timer_t *timer) {
    struct supervisor *supervisor = timer->data;
    supervisor->reported = supervisor->pending;
    sd_notifyf(false, "STATUS=%zu item%s pending", supervisor->pending,
               supervisor->pending == 1 ? "" : "s");
}

static void feed_watchdog(uv_timer_t *timer) {
    (void)timer;
    sd_notify(false, "WATCHDOG=1");
}

void supervisor_start(struct supervisor *supervisor, uv_loop_t *loop, size_t pending) {
    uv_timer_init(loop, &supervisor->watchdog);
    uv_timer_init(loop, &supervisor->status_delay);
    supervisor->status_delay.data = supervisor;
    supervisor->pending = pending;
    report_status(&supervisor->status_delay);
    supervisor->present = sd_notify(false, "READY=1") > 0;

    uint64_t microseconds;
    if (sd_watchdog_enabled(false, &microseconds) > 0) {
        uint64_t interval_ms = microseconds / 3000 + 1;
        uv_timer_start(&supervisor->watchdog, feed_watchdog, interval_ms, interval_ms);
    }
}

void supervisor_update(struct supervisor *supervisor, size_t pending) {
    supervisor->pending = pending;
    if (supervisor->present && pending != supervisor->reported &&
        !uv_is_active((uv_handle_t *)&supervisor->status_delay))
        uv_timer_start(&supervisor->status_delay, report_status, STATUS_DELAY_MS, 0);
}

void supervisor_stopping(void) {
    sd_notify(false, "STOPPING=1");
}

void supervisor_failed(const char *cause) {
    if (sd_notifyf(false, "STATUS=%s", cause) > 0)
        sleep(FAILURE_PAUSE_SECONDS);
}
