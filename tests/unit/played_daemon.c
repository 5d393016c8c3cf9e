#include "played_daemon.h"

#include "proto/fields.h"
#include "support.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static char folder[sizeof "/tmp/planlatch-test-XXXXXX"];
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static int listener = -1, connection = -1;
static void (*step_client)(void);

void played_listen(void) {
    listener = socket(AF_UNIX, SOCK_STREAM, 0);
    ck_assert_int_eq(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(listen(listener, 1), 0);
}

void played_unlisten(void) {
    close(listener);
    listener = -1;
    unlink(address.sun_path);
}

const char *played_start(void (*run_client)(void)) {
    step_client = run_client;
    snprintf(folder, sizeof folder, "/tmp/planlatch-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(address.sun_path, sizeof address.sun_path, "%s/sock", folder);
    played_listen();
    return address.sun_path;
}

void played_hang_up(void) {
    close(connection);
    connection = -1;
}

void played_stop(void) {
    played_hang_up();
    played_unlisten();
    rmdir(folder);
}

static void run_until_readable(int fd) {
    while (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 1) == 0)
        step_client();
}

void played_accept(void) {
    run_until_readable(listener);
    played_hang_up();
    connection = accept(listener, NULL, NULL);
    ck_assert_int_ge(connection, 0);
}

static size_t read_byte(void *byte, size_t room, void *context) {
    (void)room;
    (void)context;
    run_until_readable(connection);
    ck_assert_int_eq(read(connection, byte, 1), 1);
    return *(char *)byte != '\n';
}

json_t *played_expect_call(const char *method) {
    json_t *call = keep_json(json_load_callback(read_byte, NULL, 0, NULL));
    ASSERT_TEXT(fields_peek(call, "method"), method);
    return call;
}

static void send_new(json_t *message) {
    json_object_set_new(keep_json(message), "jsonrpc", json_string("2.0"));
    ck_assert_int_gt(dprintf(connection, "%s\n", keep_string(json_dumps(message, JSON_COMPACT))),
                     0);
}

void played_reply(const json_t *call, const char *result) {
    send_new(
        json_pack("{sO sO}", "id", json_object_get(call, "id"), "result", parsed("%s", result)));
}

void played_refuse(const json_t *call, int code) {
    send_new(json_pack("{sO s{si ss}}", "id", json_object_get(call, "id"), "error", "code", code,
                       "message", "refused"));
}

void played_announce(const char *method, const char *params) {
    send_new(json_pack("{ss sO}", "method", method, "params", parsed("%s", params)));
}
