/* A hook sends its event as one line, and then a blank line each second. The server echoes those,
 * and ends with the reply. Their socket is an abstract one, so that it goes with the server. */
#include "hook_server.h"

#include "hook.h"
#include "origin.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <errno.h>
#include <planlatch/framing.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <sys/un.h>

#define LOOK_EVERY_MS 100
#define PING_EVERY_MS 1000
#define SILENT_SECONDS_MAX 5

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
    const char *socket;
    const json_t *first_event;
    pid_t agent;
    int listener;
    uv_loop_t *loop;
    struct fd_watch *watch;
    void *context;
    LIST_HEAD(, hook_caller) callers;
};

/* False if the other side has gone, or has read nothing for too long. */
static bool send_json(int fd, const json_t *json) {
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){SILENT_SECONDS_MAX, 0},
               sizeof(struct timeval));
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
    json_auto_t *owned = reply;
    if (!caller)
        return false;
    /* The agent waits for its hook, which would otherwise hold it for as long as it is stopped. */
    pid_t hook = process_at_socket(caller->fd);
    if (hook && process_state(hook) == AGENT_SUSPENDED)
        kill(hook, SIGCONT);
    bool is_sent = !owned || send_json(caller->fd, owned);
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
    } else if (caller->has_event) {
        send_blank_line(caller->fd);
    } else if (event) {
        caller->has_event = true;
        server->adapter->look(server->context);
        server->adapter->take(server->context, caller, event);
    }
}

static void on_connection(void *context) {
    struct server *server = context;
    AUTO_CLOSE int fd = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0 || !process_at_socket(fd))
        return;
    struct hook_caller *caller = alloc_zeroed(1, sizeof *caller);
    *caller = (struct hook_caller){.server = server, .fd = fd};
    caller->watch = fd_watch_new(server->loop, fd, on_caller_readable, caller);
    fd_watch_set(caller->watch, POLLIN);
    LIST_INSERT_HEAD(&server->callers, caller, link);
    fd = -1;
}

static void begin(void *context, uv_loop_t *loop) {
    struct server *server = context;
    server->loop = loop;
    server->watch = fd_watch_new(loop, server->listener, on_connection, server);
    fd_watch_set(server->watch, POLLIN);
    server->context =
        server->adapter->start(loop, server->socket, server->agent, server->first_event);
}

static bool look(void *context, uv_loop_t *loop, enum agent_process agent) {
    (void)loop;
    struct server *server = context;
    if (agent != AGENT_GONE && server->adapter->look(server->context))
        return true;
    fd_watch_free(server->watch);
    close(server->listener);
    server->adapter->stop(server->context);
    for (struct hook_caller *caller = LIST_FIRST(&server->callers), *next; caller; caller = next) {
        next = LIST_NEXT(caller, link);
        hook_caller_reply_new(caller, NULL);
    }
    return false;
}

static socklen_t address_of(const char *agent, const char *name, struct sockaddr_un *address) {
    /* Containers may share their sockets' names and not their processes. */
    AUTO_FREE char *text = alloc_format("planlatch/%u/%lu/%s/%s", geteuid(),
                                        (unsigned long)linux_pid_namespace(), agent, name);
    return linux_abstract_address(text, address);
}

/* Does nothing if there is one. */
static bool start_server(struct server *server, const struct sockaddr_un *address, socklen_t size,
                         struct planlatch_error *error) {
    AUTO_CLOSE int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (bind(listener, address, size) < 0 || listen(listener, SOMAXCONN) < 0)
        return true;
    server->listener = listener;
    origin_set_agent(server->agent, server->adapter->variable);
    return hook_leave_follower(&(struct hook_follower){.agent = server->agent,
                                                       .every_ms = LOOK_EVERY_MS,
                                                       .look = look,
                                                       .context = server,
                                                       .title = "planlatch session",
                                                       .begin = begin},
                               error);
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

bool hook_server_call(const struct hook_server_adapter *adapter, const char *agent,
                      const char *name, const char *socket_path, const json_t *event,
                      struct planlatch_error *error) {
    if (!name || !json_is_object(event))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the event names no session");
    /* An editor shows its own dialogs, and may run many sessions in one process. */
    if (process_has_argument(getppid(), "--acp") ||
        process_has_argument(getppid(), "--experimental-acp"))
        return true;
    struct sockaddr_un address;
    socklen_t size = address_of(agent, name, &address);
    struct server server = {
        .adapter = adapter, .socket = socket_path, .first_event = event, .agent = getppid()};
    if (!start_server(&server, &address, size, error))
        return false;
    AUTO_CLOSE int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect(fd, &address, size) < 0 || !process_at_socket(fd) || !send_json(fd, event))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "the process that follows this session cannot be reached");
    hook_reply_new(wait_for_reply(fd));
    return true;
}
