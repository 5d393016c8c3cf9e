#include "app_server.h"

#include "clients/agents/kit/session/folder.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/text.h"

#include <planlatch/paths.h>
#include <sys/socket.h>

#define WAIT_CALL_PREFIX "wait "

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

struct websocket *app_server_connect(struct thread *thread) {
    int fd = connect_to_server();
    if (linux_own_peer(fd) == thread->process->agent)
        return websocket_open(thread->process->loop, fd, thread->listener, thread);
    cleanup_descriptor(&fd);
    return NULL;
}

bool app_server_join(struct thread *thread) {
    if (!thread->server && (thread->server = app_server_connect(thread))) {
        thread->is_shared = true;
        websocket_send_new(thread->server,
                           json_pack("{ss ss so}", "id", "initialize", "method", "initialize",
                                     "params", json_loads(CODEX_INITIALIZE, 0, NULL)));
        websocket_send_new(thread->server, json_pack("{ss}", "method", "initialized"));
    }
    return thread->server != NULL;
}

void app_server_leave(struct thread *thread) {
    websocket_free(TAKE(thread->server));
    thread->subscription = SUBSCRIPTION_NONE;
    hook_caller_reply_new(TAKE(thread->prompt_hook), NULL);
}

void app_server_call_as_new(const struct thread *thread, const char *id, const char *method,
                            json_t *params) {
    params = params ? params : json_object();
    if (!json_object_get(params, "threadId"))
        json_object_set(params, "threadId", thread->id);
    websocket_send_new(thread->server,
                       json_pack("{ss ss so}", "id", id, "method", method, "params", params));
}

void app_server_call_new(const struct thread *thread, const char *method, json_t *params) {
    app_server_call_as_new(thread, method, method, params);
}

void app_server_call_for_new(const struct wait *wait, const char *method, json_t *params) {
    AUTO_FREE char *key = json_text_indented(wait->key, 0);
    AUTO_FREE char *id = alloc_format(WAIT_CALL_PREFIX "%s", key);
    app_server_call_as_new(wait->session->context, id, method, params);
}

struct wait *app_server_caller(const struct thread *thread, const json_t *reply) {
    const char *key_text = string_after(fields_peek(reply, "id").data, WAIT_CALL_PREFIX);
    json_auto_t *key = key_text ? json_loads(key_text, JSON_DECODE_ANY, NULL) : NULL;
    return session_find(thread->session, key);
}

void app_server_resume(const struct thread *thread, const char *call_id, const char *thread_id) {
    app_server_call_as_new(thread, call_id, "thread/resume",
                           json_pack("{ss* sb}", "threadId", thread_id, "excludeTurns", true));
}

void app_server_subscribe(struct thread *thread) {
    if (thread->subscription || !thread->session || !app_server_join(thread))
        return;
    thread->subscription = SUBSCRIPTION_ASKED;
    app_server_resume(thread, CALL_SUBSCRIBE, NULL);
}

bool app_server_says_active(const json_t *reply) {
    const json_t *thread = json_object_get(json_object_get(reply, "result"), "thread");
    return fields_is(json_object_get(thread, "status"), "type", "active");
}

const char *app_server_refusal(const json_t *reply) {
    const char *reason = fields_peek(json_object_get(reply, "error"), "message").data;
    return json_object_get(reply, "result") ? NULL : reason ? reason : "Codex refused it";
}

json_t *app_server_input_new(json_t *id, json_t *text) {
    return json_pack("{sO s[{ss so}]}", "clientUserMessageId", id, "input", "type", "text", "text",
                     text);
}

json_t *app_server_message_new(struct wait *wait, json_t *text) {
    json_t *id =
        json_sprintf(CODEX_OWN_MESSAGE "%s", fields_peek(wait->answer.result, "requestId").data);
    wait_expect_reply_new(wait, (struct wait_words){.message = id});
    return app_server_input_new(id, text);
}
