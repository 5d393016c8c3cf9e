#include "app_server.h"

#include "clients/agents/kit/session/folder.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <planlatch/paths.h>
#include <sys/socket.h>

extern const struct agent codex_agent;

static int connect_to_server(void) {
    AUTO_FREE char *folder = agent_folder(&codex_agent);
    AUTO_FREE char *link = alloc_format("%s/app-server-control/app-server-control.sock", folder);
    AUTO_FREE char *path = realpath(link, NULL); /* which is short enough for a socket */
    struct sockaddr_un address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (path && planlatch_socket_address(&address, path, NULL) &&
        connect(fd, &address, sizeof address) == 0)
        return fd;
    cleanup_descriptor(&fd);
    return -1;
}

struct websocket *app_server_join(struct thread *thread, pid_t process,
                                  websocket_listener *listener) {
    int fd = connect_to_server();
    if (linux_own_peer(fd) != process) {
        cleanup_descriptor(&fd);
        return NULL;
    }
    struct websocket *server = websocket_open(thread->loop, fd, listener, thread);
    websocket_send_new(server, json_pack("{ss ss so}", "id", "initialize", "method", "initialize",
                                         "params", json_loads(CODEX_INITIALIZE, 0, NULL)));
    websocket_send_new(server, json_pack("{ss}", "method", "initialized"));
    return server;
}

void app_server_call_new(const struct thread *thread, const char *method, json_t *params) {
    params = params ? params : json_object();
    json_object_set(params, "threadId", thread->id);
    websocket_send_new(thread->server,
                       json_pack("{ss ss so}", "id", method, "method", method, "params", params));
}

json_t *app_server_message_new(struct wait *wait, json_t *text) {
    json_t *id =
        json_sprintf(CODEX_OWN_MESSAGE "%s", fields_peek(wait->answer.result, "requestId").data);
    wait_expect_reply_new(wait, (struct wait_words){.message = id});
    return json_pack("{sO s[{ss so}]}", "clientUserMessageId", id, "input", "type", "text", "text",
                     text);
}
