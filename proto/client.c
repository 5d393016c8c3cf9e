#include <planlatch/client.h>
#include <planlatch/framing.h>
#include <planlatch/paths.h>

#include "support/cleanup.h"
#include "support/deadline.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

struct planlatch_client {
    int fd;
    int64_t last_id;
    struct planlatch_framer input;
    json_t *set_aside; /* messages that arrived during a call */
    char *output;
    size_t output_length, output_sent;
};

static bool fail_memory(struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "out of memory");
}

struct planlatch_client *planlatch_client_connect(const char *path, struct planlatch_error *error) {
    AUTO_FREE char *socket_path = planlatch_socket_path(path, error);
    struct sockaddr_un address;
    if (!socket_path || !planlatch_socket_address(&address, socket_path, error))
        return NULL;

    struct planlatch_client *client = calloc(1, sizeof *client);
    if (!client) {
        fail_memory(error);
        return NULL;
    }
    client->set_aside = json_array();
    client->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (client->fd < 0 || connect(client->fd, (struct sockaddr *)&address, sizeof address) < 0) {
        planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "cannot reach the daemon at %s: %s",
                       socket_path, strerror(errno));
        planlatch_client_free(client);
        return NULL;
    }
    return client;
}

void planlatch_client_free(struct planlatch_client *client) {
    if (!client)
        return;
    cleanup_descriptor(&client->fd);
    planlatch_framer_deinit(&client->input);
    json_decref(client->set_aside);
    free(client->output);
    free(client);
}

/* A failed write is left for the next read to report, since the daemon may have said why. */
static void flush(struct planlatch_client *client) {
    while (client->output_sent < client->output_length) {
        ssize_t sent = send(client->fd, client->output + client->output_sent,
                            client->output_length - client->output_sent, MSG_NOSIGNAL);
        if (sent < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        if (sent < 0)
            break;
        client->output_sent += (size_t)sent;
    }
    free(TAKE(client->output));
    client->output_length = client->output_sent = 0;
}

int64_t planlatch_client_send(struct planlatch_client *client, const char *method, json_t *params,
                              struct planlatch_error *error) {
    json_auto_t *call =
        json_pack("{ss sI ss so*}", "jsonrpc", "2.0", "id", (json_int_t)++client->last_id, "method",
                  method, "params", params);
    size_t length = 0;
    AUTO_FREE char *line = planlatch_message_dump(call, &length);
    if (length > PLANLATCH_LINE_MAX + 1)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT,
                              "%s would be %zu bytes as JSON, and the limit is %zu MiB", method,
                              length - 1, PLANLATCH_LINE_MAX >> 20);
    char *output = line ? realloc(client->output, client->output_length + length) : NULL;
    if (!output)
        return fail_memory(error);
    memcpy(output + client->output_length, line, length);
    client->output = output;
    client->output_length += length;
    flush(client);
    return client->last_id;
}

struct pollfd planlatch_client_pollfd(const struct planlatch_client *client) {
    return (struct pollfd){.fd = client->fd, .events = client->output ? POLLIN | POLLOUT : POLLIN};
}

static bool read_message(struct planlatch_client *client, json_t **message, int64_t deadline,
                         struct planlatch_error *error) {
    *message = NULL;
    char *line;
    size_t length;
    while (planlatch_framer_next(&client->input, &line, &length) != PLANLATCH_FRAME_LINE) {
        flush(client);
        struct pollfd ready = planlatch_client_pollfd(client);
        if (poll(&ready, 1, deadline_left(deadline)) == 0)
            return true;

        char bytes[65536];
        ssize_t count = recv(client->fd, bytes, sizeof bytes, 0);
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
            return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE,
                                  "the daemon closed the connection");
        if (count > 0 && !planlatch_framer_feed(&client->input, bytes, (size_t)count))
            return fail_memory(error);
    }
    *message = planlatch_json_parse(line, length, 0, error);
    return *message != NULL;
}

bool planlatch_client_receive(struct planlatch_client *client, json_t **message, int timeout_ms,
                              struct planlatch_error *error) {
    *message = json_incref(json_array_get(client->set_aside, 0));
    if (!*message)
        return read_message(client, message, deadline_in(timeout_ms), error);
    json_array_remove(client->set_aside, 0);
    return true;
}

json_t *planlatch_reply_result(const json_t *reply, struct planlatch_error *error) {
    json_t *result = json_object_get(reply, "result");
    if (!result)
        planlatch_error_decode(error, json_object_get(reply, "error"));
    return json_incref(result);
}

json_t *planlatch_client_call(struct planlatch_client *client, const char *method, json_t *params,
                              int timeout_ms, struct planlatch_error *error) {
    int64_t deadline = deadline_in(timeout_ms);
    int64_t id = planlatch_client_send(client, method, params, error);
    while (id) {
        json_auto_t *message = NULL;
        if (!read_message(client, &message, deadline, error))
            break;
        /* A null id is the daemon refusing the line or the connection itself. */
        const json_t *reply_id = json_object_get(message, "id");
        if (json_is_null(reply_id) || json_integer_value(reply_id) == id)
            return planlatch_reply_result(message, error);
        if (message)
            json_array_append(client->set_aside, message);
        if (!message || deadline_left(deadline) == 0) {
            planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE,
                           "the daemon did not answer %s within %d ms", method, timeout_ms);
            break;
        }
    }
    return NULL;
}
