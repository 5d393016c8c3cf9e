#include "server.h"

#include "clients/base/system/fd_watch.h"
#include "clients/base/system/json_socket.h"
#include "clients/base/system/loop.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/queue.h>
#include <sys/socket.h>

struct hook_caller {
    struct server *server;
    int fd;
    struct fd_watch *watch;
    struct planlatch_framer lines;
    bool has_event;
    LIST_ENTRY(hook_caller) link;
};

struct server {
    const struct session_machine *machine;
    struct session_process process;
    int listener;
    struct fd_watch *watch;
    void *context;
    LIST_HEAD(, hook_caller) callers;
};

bool hook_caller_reply_new(struct hook_caller *caller, json_t *reply) {
    json_auto_t *owned = reply ? reply : json_object();
    if (!caller)
        return false;
    /* The agent waits for its hook, which would otherwise hold it for as long as it is stopped. */
    pid_t hook = linux_own_peer(caller->fd);
    if (hook)
        kill(hook, SIGCONT);
    bool is_sent = json_socket_send(caller->fd, owned);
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
    if (!json_socket_receive(caller->fd, &caller->lines, &event)) {
        if (caller->has_event && server->machine->lose)
            server->machine->lose(server->context, caller);
        hook_caller_reply_new(caller, NULL);
        wakeups_in(server->process.wakeups, 0);
    } else if (caller->has_event) {
        json_socket_send_blank(caller->fd);
    } else if (event) {
        caller->has_event = true;
        server->machine->look(server->context);
        server->machine->take(server->context, caller, event);
        wakeups_in(server->process.wakeups, 0);
    }
}

static void on_connection(void *context) {
    struct server *server = context;
    int fd = linux_private_accept(server->listener, HOOK_SILENT_SECONDS_MAX);
    if (fd < 0)
        return;
    struct hook_caller *caller = alloc_zeroed(1, sizeof *caller);
    *caller = (struct hook_caller){.server = server, .fd = fd};
    caller->watch = fd_watch_new(server->process.loop, fd, on_caller_readable, caller);
    fd_watch_set(caller->watch, POLLIN);
    LIST_INSERT_HEAD(&server->callers, caller, link);
}

static void stop(struct server *server) {
    fd_watch_free(server->watch);
    close(server->listener);
    server->machine->stop(server->context);
    for (struct hook_caller *caller = LIST_FIRST(&server->callers), *next; caller; caller = next) {
        next = LIST_NEXT(caller, link);
        /* A hook whose event was not taken must not think that it was. */
        if (!caller->has_event)
            shutdown(caller->fd, SHUT_RDWR);
        hook_caller_reply_new(caller, NULL);
    }
    wakeups_free(server->process.wakeups);
}

static void on_wakeup(void *context) {
    struct server *server = context;
    struct wakeups *wakeups = server->process.wakeups;
    wakeups_begin(wakeups);
    if (!wakeups_on_end(wakeups, server->process.agent) && server->machine->look(server->context))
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
    uv_set_process_title(HOOK_SERVER_TITLE);
}

_Noreturn void hook_server_run(const struct session_machine *machine, const char *socket,
                               pid_t agent, int listener, const json_t *event) {
    leave_hook();
    linux_private_take_over(listener);
    uv_loop_t loop;
    if (!loop_open(&loop, NULL))
        _exit(EXIT_FAILURE);
    struct server server = {
        .machine = machine, .process = {&loop, socket, agent, NULL}, .listener = listener};
    server.process.wakeups = wakeups_new(&loop, on_wakeup, &server);
    server.watch = fd_watch_new(&loop, listener, on_connection, &server);
    fd_watch_set(server.watch, POLLIN);
    server.context = server.machine->start(&server.process, event);
    wakeups_in(server.process.wakeups, 0);
    uv_run(&loop, UV_RUN_DEFAULT);
    _exit(EXIT_SUCCESS);
}
