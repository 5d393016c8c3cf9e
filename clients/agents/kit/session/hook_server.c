/* A hook sends its event as one line, and then a blank line each second. The server echoes those,
 * and ends with the reply. Their socket has a private address, which goes with the server. */
#include "hook_server.h"

#include "clients/agents/kit/daemon/origin.h"
#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "hook.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/support/linux_process.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/framing.h>
#include <signal.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/socket.h>

#define TITLE "planlatch session"
#define PING_EVERY_MS 1000
#define SILENT_SECONDS_MAX 5
#define DIALS_MAX 50
#define REDIAL_MS 2

struct hook_caller {
    struct server *server;
    int fd;
    struct fd_watch *watch;
    struct planlatch_framer lines;
    bool has_event;
    LIST_ENTRY(hook_caller) link;
};

struct server {
    const struct hook_server_adapter *adapter;
    struct hook_server shared;
    int listener;
    struct fd_watch *watch;
    void *context;
    LIST_HEAD(, hook_caller) callers;
};

/* False if the other side has gone, or has read nothing for too long. */
static bool send_json(int fd, const json_t *json) {
    size_t length;
    AUTO_FREE char *line = alloc_check(planlatch_message_dump(json, &length));
    return send(fd, line, length, MSG_NOSIGNAL) == (ssize_t)length;
}

static void send_blank_line(int fd) {
    send(fd, "\n", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* Reads once, and sets `json` if that completes a line. False at the end. */
static bool receive(int fd, struct planlatch_framer *lines, json_t **json) {
    char bytes[1 << 16], *line;
    size_t length;
    ssize_t count = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT);
    if (count <= 0)
        return count < 0 && errno == EAGAIN;
    if (planlatch_framer_feed(lines, bytes, (size_t)count) &&
        planlatch_framer_next(lines, &line, &length) == PLANLATCH_FRAME_LINE)
        *json = planlatch_json_parse(line, length, 0, NULL);
    return true;
}

bool hook_caller_reply_new(struct hook_caller *caller, json_t *reply) {
    json_auto_t *owned = reply ? reply : json_object();
    if (!caller)
        return false;
    /* The agent waits for its hook, which would otherwise hold it for as long as it is stopped. */
    pid_t hook = linux_own_peer(caller->fd);
    if (hook && process_is_suspended(hook))
        kill(hook, SIGCONT);
    bool is_sent = send_json(caller->fd, owned);
    LIST_REMOVE(caller, link);
    fd_watch_free(caller->watch);
    close(caller->fd);
    planlatch_framer_deinit(&caller->lines);
    free(caller);
    return is_sent;
}

static void on_caller_readable(void *context) {
    struct hook_caller *caller = context;
    const struct server *server = caller->server;
    json_auto_t *event = NULL;
    if (!receive(caller->fd, &caller->lines, &event)) {
        if (caller->has_event && server->adapter->lose)
            server->adapter->lose(server->context, caller);
        hook_caller_reply_new(caller, NULL);
        wakeups_in(server->shared.wakeups, 0);
    } else if (caller->has_event) {
        send_blank_line(caller->fd);
    } else if (event) {
        caller->has_event = true;
        server->adapter->look(server->context);
        server->adapter->take(server->context, caller, event);
        wakeups_in(server->shared.wakeups, 0);
    }
}

static void on_connection(void *context) {
    struct server *server = context;
    int fd = linux_private_accept(server->listener, SILENT_SECONDS_MAX);
    if (fd < 0)
        return;
    struct hook_caller *caller = alloc_zeroed(1, sizeof *caller);
    *caller = (struct hook_caller){.server = server, .fd = fd};
    caller->watch = fd_watch_new(server->shared.loop, fd, on_caller_readable, caller);
    fd_watch_set(caller->watch, POLLIN);
    LIST_INSERT_HEAD(&server->callers, caller, link);
}

static void stop(struct server *server) {
    fd_watch_free(server->watch);
    close(server->listener);
    server->adapter->stop(server->context);
    for (struct hook_caller *caller = LIST_FIRST(&server->callers), *next; caller; caller = next) {
        next = LIST_NEXT(caller, link);
        /* A hook whose event was not taken must not think that it was. */
        if (!caller->has_event)
            shutdown(caller->fd, SHUT_RDWR);
        hook_caller_reply_new(caller, NULL);
    }
    wakeups_free(server->shared.wakeups);
}

static void on_wakeup(void *context) {
    struct server *server = context;
    struct wakeups *wakeups = server->shared.wakeups;
    wakeups_begin(wakeups);
    if (!wakeups_on_end(wakeups, server->shared.agent) && server->adapter->look(server->context))
        wakeups_end(wakeups);
    else
        stop(server);
}

/* An agent waits until a hook's output is closed, and may signal its process group. */
static void leave_hook(void) {
    setsid();
    int nothing = open("/dev/null", O_RDWR);
    if (nothing < 0)
        nothing = socket(AF_UNIX, SOCK_DGRAM, 0); /* a sandbox may have no /dev */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    uv_set_process_title(TITLE);
}

static _Noreturn void serve(const struct hook_server_target *target, int listener,
                            const json_t *event) {
    leave_hook();
    linux_private_take_over(listener);
    uv_loop_t loop;
    if (!loop_open(&loop, NULL))
        _exit(EXIT_FAILURE);
    struct server server = {.adapter = target->adapter,
                            .shared = {&loop, target->socket, target->process, NULL},
                            .listener = listener};
    server.shared.wakeups = wakeups_new(&loop, on_wakeup, &server);
    server.watch = fd_watch_new(&loop, listener, on_connection, &server);
    fd_watch_set(server.watch, POLLIN);
    server.context = server.adapter->start(&server.shared, event);
    wakeups_in(server.shared.wakeups, 0);
    uv_run(&loop, UV_RUN_DEFAULT);
    _exit(EXIT_SUCCESS);
}

/* Hooks that report to different daemons share no server. This is FNV-1a. */
static uint32_t hash_of_daemon(const char *socket_path) {
    const char *path = socket_path ? socket_path : getenv("PLANLATCH_SOCKET");
    uint32_t hash = 2166136261U;
    for (path = path ? path : getenv("XDG_RUNTIME_DIR"); path && *path; path++)
        hash = (hash ^ (unsigned char)*path) * 16777619U;
    return hash;
}

/* False if another hook is starting one. */
static bool start_server(const struct hook_server_target *target, const json_t *event,
                         const char *address) {
    AUTO_CLOSE int listener = linux_private_listen(address);
    if (listener < 0)
        return errno != EADDRINUSE;
    if (target->adapter->variable)
        origin_set_agent(target->process, target->adapter->variable);
    if (fork() == 0)
        serve(target, listener, event);
    return true;
}

/* Gives -1 if there is no server, and none could be started. */
static int dial(const struct hook_server_target *target, const json_t *event) {
    AUTO_FREE char *address =
        alloc_format("%x/%s/%s", hash_of_daemon(target->socket), target->agent, target->name);
    bool may_start = target->adapter != NULL;
    for (int i = 0; i < DIALS_MAX; i++) {
        int fd = linux_private_connect(address, SILENT_SECONDS_MAX);
        if (fd >= 0 || !may_start)
            return fd;
        may_start = !start_server(target, event, address);
        if (may_start)
            poll(NULL, 0, REDIAL_MS);
    }
    return -1;
}

static json_t *wait_for_reply(int fd) {
    CLEANUP(planlatch_framer_deinit) struct planlatch_framer lines = {0};
    json_t *reply = NULL;
    for (int silent = 0; !reply && silent < SILENT_SECONDS_MAX;) {
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, PING_EVERY_MS) <= 0) {
            silent++;
            send_blank_line(fd);
        } else if (receive(fd, &lines, &reply)) {
            silent = 0;
        } else {
            break;
        }
    }
    return reply;
}

/* Does nothing to a server that has hung up. It waits until the address is free. */
static void kill_stalled(int fd) {
    pid_t server = linux_own_peer(fd);
    if (poll(&(struct pollfd){fd, 0, 0}, 1, 0) != 0 || !process_has_argument(server, TITLE))
        return;
    AUTO_CLOSE int end = process_end_open(server);
    kill(server, SIGKILL);
    poll(&(struct pollfd){end, POLLIN, 0}, 1, PING_EVERY_MS);
}

json_t *hook_server_ask(const struct hook_server_target *target, const json_t *event,
                        struct planlatch_error *error) {
    if (!target->name || !json_is_object(event)) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the event names no session");
        return NULL;
    }
    AUTO_CLOSE int fd = dial(target, event);
    json_t *reply = fd >= 0 && send_json(fd, event) ? wait_for_reply(fd) : NULL;
    if (reply)
        return reply;
    if (fd >= 0 && target->kills_stalled)
        kill_stalled(fd);
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "the session's process does not answer");
    return NULL;
}

bool hook_server_call(const struct hook_server_adapter *adapter, const char *agent,
                      const char *name, const char *socket_path, const json_t *event,
                      struct planlatch_error *error) {
    /* An editor shows its own dialogs, and may run many sessions in one process. */
    if (process_has_argument(getppid(), "--acp") ||
        process_has_argument(getppid(), "--experimental-acp"))
        return true;
    struct hook_server_target target = {agent, name, socket_path, adapter, getppid(), false};
    json_t *reply = hook_server_ask(&target, event, error);
    bool has_reply = reply != NULL;
    hook_reply_new(reply);
    return has_reply;
}
