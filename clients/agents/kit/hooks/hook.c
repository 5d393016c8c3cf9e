#include "hook.h"

#include "clients/agents/kit/daemon/origin.h"
#include "clients/agents/kit/items/json_text.h"
#include "clients/agents/kit/proxy/proxy.h"
#include "clients/base/system/file.h"
#include "clients/base/system/json_socket.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/support/linux_process.h"
#include "server.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>

#define EVENT_BYTES_MAX ((size_t)64 << 20)
#define PING_EVERY_MS 1000
#define DIALS_MAX 50
#define REDIAL_MS 2

json_t *hook_read_event(struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents input = {0};
    if (!file_read_fd(STDIN_FILENO, "the hook's input", EVENT_BYTES_MAX, &input, error) ||
        !proxy_check_absent(error))
        return NULL;
    return json_text_parse(file_text(&input), error);
}

void hook_reply_new(json_t *reply) {
    if (json_object_size(reply))
        file_write_json_new(STDOUT_FILENO, reply);
    else
        json_decref(reply);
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
static bool start_server(const struct hook_target *target, const json_t *event,
                         const char *address) {
    AUTO_CLOSE int listener = linux_private_listen(address);
    if (listener < 0)
        return errno != EADDRINUSE;
    if (target->machine->variable)
        origin_set_agent(target->process, target->machine->variable);
    if (fork() == 0)
        hook_server_run(target->machine, target->socket, target->process, listener, event);
    return true;
}

/* Gives -1 if there is no server, and none could be started. */
static int dial(const struct hook_target *target, const json_t *event) {
    AUTO_FREE char *address =
        alloc_format("%x/%s/%s", hash_of_daemon(target->socket), target->agent, target->name);
    bool may_start = target->machine != NULL;
    for (int i = 0; i < DIALS_MAX; i++) {
        int fd = linux_private_connect(address, HOOK_SILENT_SECONDS_MAX);
        if (fd >= 0 || !may_start)
            return fd;
        may_start = !start_server(target, event, address);
        if (may_start)
            poll(NULL, 0, REDIAL_MS);
    }
    return -1;
}

static json_t *wait_for_reply(int fd, bool is_silent) {
    CLEANUP(planlatch_framer_deinit) struct planlatch_framer lines = {0};
    json_t *reply = NULL;
    for (int silent = 0; !reply && silent < HOOK_SILENT_SECONDS_MAX;) {
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, is_silent ? -1 : PING_EVERY_MS) <= 0) {
            silent++;
            json_socket_send_blank(fd);
        } else if (json_socket_receive(fd, &lines, &reply)) {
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
    if (poll(&(struct pollfd){fd, 0, 0}, 1, 0) != 0 ||
        !process_has_argument(server, HOOK_SERVER_TITLE))
        return;
    AUTO_CLOSE int end = process_end_open(server);
    kill(server, SIGKILL);
    poll(&(struct pollfd){end, POLLIN, 0}, 1, PING_EVERY_MS);
}

json_t *hook_ask(const struct hook_target *target, const json_t *event,
                 struct planlatch_error *error) {
    if (!target->name || !json_is_object(event)) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the event names no session");
        return NULL;
    }
    AUTO_CLOSE int fd = dial(target, event);
    json_t *reply =
        fd >= 0 && json_socket_send(fd, event) ? wait_for_reply(fd, target->is_silent) : NULL;
    if (reply)
        return reply;
    if (fd >= 0)
        kill_stalled(fd);
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "the session's process does not answer");
    return NULL;
}

bool hook_call(const struct session_machine *machine, const char *agent, const char *name,
               const char *socket_path, const json_t *event, struct planlatch_error *error) {
    /* An editor shows its own dialogs, and may run many sessions in one process. */
    if (process_has_argument(getppid(), "--acp") ||
        process_has_argument(getppid(), "--experimental-acp"))
        return true;
    struct hook_target target = {agent, name, socket_path, machine, getppid(), false};
    json_t *reply = hook_ask(&target, event, error);
    bool has_reply = reply != NULL;
    hook_reply_new(reply);
    return has_reply;
}
