#include "start.h"

#include "clients/agents/registry.h"
#include "clients/base/daemon/person.h"
#include "clients/base/daemon/record.h"
#include "clients/base/system/json_socket.h"
#include "command_line.h"
#include "proto/fields.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"
#include "proto/support/auto_client.h"
#include "proto/support/deadline.h"
#include "proto/support/linux.h"
#include "proto/support/linux_process.h"
#include "proto/text.h"
#include "tmux.h"
#include "window.h"

#include <errno.h>
#include <planlatch/paths.h>
#include <poll.h>
#include <string.h>

#define PATIENCE_MS 5000

static json_t *list_sessions(const char *socket, struct planlatch_error *error) {
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, error);
    json_auto_t *result =
        client ? planlatch_client_call(client, "session.list", NULL, PATIENCE_MS, error) : NULL;
    return result ? choices_latest_first(json_object_get(result, "sessions")) : NULL;
}

/* False for a service, whose PATH is not the one that the person's shells have. */
static bool was_run_by_hand(void) {
    struct process_status self;
    return getenv("TMUX") || (process_read_status(getpid(), &self) && self.terminal);
}

static char *absolute_socket(const char *socket) {
    AUTO_FREE char *path = planlatch_socket_path(socket, NULL);
    return path && path[0] != '/' ? realpath(path, NULL) : TAKE(path);
}

/* As window.h describes it, but for its sessionId. */
static json_t *request_for_window(const struct start_request *request, const char *session,
                                  struct planlatch_error *error) {
    const struct agent *agent = agent_named(request->agent, error);
    json_auto_t *words = agent ? command_line_of(agent, session, request->prompt, error) : NULL;
    if (!words)
        return NULL;
    AUTO_FREE char *folder = realpath(request->folder, NULL);
    if (!folder) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "cannot work in %s: %s",
                       request->folder, strerror(errno));
        return NULL;
    }
    AUTO_FREE char *socket = absolute_socket(request->socket);
    json_t *json = json_pack("{ss sO ss* ss ss so* sb}", "agent", agent->name, "words", words,
                             "prompt", request->prompt, "cwd", folder, "socket", socket, "path",
                             json_string(getenv("PATH")), "prefersPath", was_run_by_hand());
    if (json && (!request->worktree ||
                 json_object_set_new(json, "worktree", json_string(request->worktree)) == 0))
        return json;
    json_decref(json);
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                   "the name of the folder, the branch or the socket is not UTF-8");
    return NULL;
}

static char *window_name(const json_t *request) {
    struct planlatch_text branch = fields_peek(request, "worktree");
    struct planlatch_text place =
        branch.data ? branch : text_folder_name(fields_peek(request, "cwd"));
    return alloc_format("%s %.*s",
                        json_string_value(json_array_get(json_object_get(request, "words"), 0)),
                        (int)place.length, place.data);
}

static json_t *open_window(const json_t *request, const json_t *records,
                           struct planlatch_error *error) {
    char id[17];
    if (!id_fill_random(id, sizeof id, error))
        return NULL;
    AUTO_CLOSE int listener = linux_private_listen(id);
    AUTO_FREE char *name = window_name(request);
    if (!tmux_open_window(records, name, id, error))
        return NULL;
    int64_t deadline = deadline_in((int64_t)WINDOW_PATIENCE_SECONDS * 1000);
    while (poll(&(struct pollfd){listener, POLLIN, 0}, 1, deadline_left(deadline)) < 0)
        continue;
    AUTO_CLOSE int window = linux_private_accept(listener, WINDOW_PATIENCE_SECONDS);
    json_auto_t *reply =
        window >= 0 && json_socket_send(window, request) ? json_socket_await(window) : NULL;
    if (!reply)
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                       "tmux opened a window, but it closed again or could not be reached");
    else if (json_object_get(reply, "error"))
        planlatch_error_decode(error, json_object_get(reply, "error"));
    else
        return json_pack("{sO sO sO*}", "agent", json_object_get(reply, "agent"), "cwd",
                         json_object_get(reply, "cwd"), "terminal",
                         json_object_get(reply, "terminal"));
    return NULL;
}

json_t *start_agent(const struct start_request *request, struct planlatch_error *error) {
    char id[17];
    if (!person_check(request->socket, "start an agent", error) ||
        !id_fill_random(id, sizeof id, error))
        return NULL;
    json_auto_t *for_window = request_for_window(request, NULL, error);
    json_auto_t *sessions = for_window ? list_sessions(request->socket, error) : NULL;
    if (!sessions)
        return NULL;
    fields_put_new(for_window, "sessionId", json_pack("s+", STARTING_MARK, id));
    return open_window(for_window, sessions, error);
}

static bool is_listed(const json_t *sessions, const json_t *turn) {
    size_t i;
    const json_t *session;
    json_array_foreach (sessions, i, session) {
        const char *id = choices_session_of(session);
        if (id && strcmp(id, choices_session_of(turn)) == 0 &&
            json_equal(json_object_get(session, "agent"), json_object_get(turn, "agent")))
            return true;
    }
    return false;
}

static json_t *resume(const struct start_request *request, const json_t *turn,
                      struct planlatch_error *error) {
    const char *id = choices_session_of(turn);
    /* The address is a lock, against a second tap that comes before the first is listed. */
    AUTO_FREE char *address = alloc_string(fields_peek(turn, "digest"));
    AUTO_CLOSE int lock = linux_private_listen(address);
    json_auto_t *for_window = request_for_window(request, id, error);
    json_auto_t *records = for_window ? list_sessions(request->socket, error) : NULL;
    if (!records)
        return NULL;
    if (lock < 0 || is_listed(records, turn)) {
        planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "that session is running again already");
        return NULL;
    }
    json_array_insert(records, 0, (json_t *)turn);
    fields_put_new(for_window, "sessionId", json_pack("s+", RESUMING_MARK, id));
    return open_window(for_window, records, error);
}

/* This fails for a turn that the agent has overtaken already, which is as good. */
static void dismiss(const char *socket, const json_t *turn) {
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    if (!client)
        return;
    json_t *ui = json_pack("{ss sb}", "name", "planlatch-resume", "watch", false);
    json_decref(planlatch_client_call(client, "ui.register", ui, PATIENCE_MS, NULL));
    json_t *dismissal = record_target(turn);
    fields_put_new(dismissal, "answer", json_pack("{sb}", "dismissed", true));
    json_decref(planlatch_client_call(client, "item.answer", dismissal, PATIENCE_MS, NULL));
}

json_t *start_resume(const char *socket, const json_t *record, const char *prompt,
                     struct planlatch_error *error) {
    if (!person_check(socket, "resume a session", error) || !choices_check_resume(record, error))
        return NULL;
    struct start_request request = {socket, fields_peek(record, "agent").data, prompt,
                                    fields_peek(record, "cwd").data, NULL};
    json_t *place = resume(&request, record, error);
    if (place)
        dismiss(socket, record);
    return place;
}
