#include "supervisor.h"

#include "proto/support/alloc.h"
#include "proto/support/service_manager.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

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

static int option_of(int fd, int name) {
    int value = 0;
    getsockopt(fd, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

/* The path is empty unless the descriptor is a Unix stream socket that listens. */
static struct sockaddr_un address_of(int fd) {
    struct sockaddr_un address = {0};
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address - 1});
    bool fits = address.sun_family == AF_UNIX && option_of(fd, SO_TYPE) == SOCK_STREAM &&
                option_of(fd, SO_ACCEPTCONN);
    return fits ? address : (struct sockaddr_un){0};
}

bool supervisor_adopt_sockets(struct listener *control, struct listener *agent,
                              struct planlatch_error *error) {
    int count = service_take_sockets();
    for (int fd = SERVICE_FIRST_SOCKET; fd < SERVICE_FIRST_SOCKET + count; fd++) {
        struct sockaddr_un address = address_of(fd);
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
    service_notify("STATUS=%zu item%s pending", supervisor->pending,
                   supervisor->pending == 1 ? "" : "s");
}

static void feed_watchdog(uv_timer_t *timer) {
    (void)timer;
    service_notify("WATCHDOG=1");
}

void supervisor_start(struct supervisor *supervisor, uv_loop_t *loop, size_t pending) {
    uv_timer_init(loop, &supervisor->watchdog);
    uv_timer_init(loop, &supervisor->status_delay);
    supervisor->status_delay.data = supervisor;
    supervisor->pending = pending;
    report_status(&supervisor->status_delay);
    supervisor->present = service_notify("READY=1");

    uint64_t microseconds = service_watchdog_us();
    if (microseconds) {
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
    service_notify("STOPPING=1");
}

void supervisor_failed(const char *cause) {
    if (service_notify("STATUS=%s", cause))
        sleep(FAILURE_PAUSE_SECONDS);
}
