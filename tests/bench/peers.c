#include "bench.h"

#include "clients/base/system/file.h"
#include "clients/base/text/buffer.h"

#include <planlatch/paths.h>
#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <sys/socket.h>

#define STATUS_LINE "{\"jsonrpc\":\"2.0\",\"id\":9,\"method\":\"daemon.status\"}\n"

struct wire wire_connect(const char *path) {
    struct sockaddr_un address;
    struct wire wire = {.fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    planlatch_socket_address(&address, path, NULL);
    for (int tries = 0; connect(wire.fd, (struct sockaddr *)&address, sizeof address) < 0;
         tries++) {
        require(tries < 1000, path);
        poll(NULL, 0, 10);
    }
    return wire;
}

void wire_close(struct wire *wire) {
    close(wire->fd);
    planlatch_framer_deinit(&wire->lines);
}

void wire_send(struct wire *wire, const char *bytes) {
    require(file_write_fd(wire->fd, planlatch_text_of(bytes)), "a write");
}

struct planlatch_text wire_await(struct wire *wire, const char *needle) {
    for (;;) {
        char *line, bytes[65536];
        size_t length;
        while (planlatch_framer_next(&wire->lines, &line, &length) == PLANLATCH_FRAME_LINE) {
            size_t head = length < 300 ? length : 300;
            require(!memmem(line, head, "\"error\":", strlen("\"error\":")), "a call");
            if (memmem(line, head, needle, strlen(needle)))
                return (struct planlatch_text){line, length};
        }
        ssize_t count = read(wire->fd, bytes, sizeof bytes);
        require(count > 0 && planlatch_framer_feed(&wire->lines, bytes, (size_t)count), needle);
    }
}

struct planlatch_text wire_call(struct wire *wire, const char *method, const char *format, ...) {
    AUTO_FREE char *params = NULL;
    va_list arguments;
    va_start(arguments, format);
    require(vasprintf(&params, format, arguments) >= 0, "an allocation");
    va_end(arguments);
    AUTO_FREE char *line = alloc_format(
        "{\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"%s\",\"params\":%s}\n", method, params);
    wire_send(wire, line);
    return wire_await(wire, "\"id\":3,");
}

void wire_store(struct wire *wire, const char *request) {
    wire_send(wire, request);
    wire_send(wire, STATUS_LINE);
    wire_await(wire, "uiClients");
}

char *plan_literal(size_t bytes) {
    struct buffer plan = {0};
    buffer_add_string(&plan, "\"# Split the catalogue service\\n\\n");
    for (unsigned step = 1; plan.length < bytes; step++)
        buffer_add_format(&plan,
                          "%u. Move `handler_%u` to its own module, and keep the \\\"old\\\" name "
                          "as an alias.\\n",
                          step, step * 7919 % 1000);
    buffer_add_string(&plan, "\"");
    return buffer_take(&plan);
}

char *request_line(const char *id, const char *plan) {
    return alloc_format(
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"plan.request\",\"params\":{\"requestId\":\"%"
        "s\","
        "\"agent\":\"bench\",\"sessionId\":\"%s\",\"cwd\":\"/src/shop\",\"planContent\":%s}}\n",
        id, id, plan);
}

char *fresh_request_line(char id[PLANLATCH_ID_SIZE], const char *plan) {
    require(planlatch_id_generate(id, NULL), "an id");
    return request_line(id, plan);
}

char *respond_line(const char *id) {
    return alloc_format("{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"plan.respond\",\"params\":{"
                        "\"requestId\":\"%.32s\","
                        "\"response\":{\"approved\":true}}}\n",
                        id);
}

struct subject subject_start_daemon(const char *name, bool watching) {
    struct subject subject = {.socket = alloc_format("%s/control.sock", name),
                              .is_watched = watching};
    subject.pid = process_start(
        (const char *[]){"planlatchd", "--socket", subject.socket, "--state-dir", name, NULL},
        "/dev/null");
    subject.agent = wire_connect(subject.socket);
    subject.ui = wire_connect(subject.socket);
    wire_call(&subject.ui, "ui.register", "{\"watch\":%s}", watching ? "true" : "false");
    return subject;
}

void subject_stop(struct subject *subject) {
    process_stop(subject->pid);
    wire_close(&subject->agent);
    wire_close(&subject->ui);
    free(subject->socket);
    free(subject->whole.values);
    free(subject->answer.values);
}

static void send_request(struct subject *subject, const char *request) {
    if (subject->is_watched || subject->is_relay) {
        wire_send(&subject->agent, request);
        wire_await(&subject->ui, "plan.request");
    } else {
        wire_store(&subject->agent, request);
    }
}

void subject_add_pending(struct subject *subject, int count, const char *plan) {
    while (count--) {
        char id[PLANLATCH_ID_SIZE];
        AUTO_FREE char *request = fresh_request_line(id, plan);
        send_request(subject, request);
    }
}

void subject_add_answered(struct subject *subject, size_t bytes, char id[PLANLATCH_ID_SIZE]) {
    AUTO_FREE char *plan = prose_literal(bytes);
    AUTO_FREE char *request = fresh_request_line(id, plan);
    AUTO_FREE char *respond = respond_line(id);
    wire_store(&subject->agent, request);
    wire_send(&subject->ui, respond);
    wire_await(&subject->ui, "\"success\":true");
    wire_await(&subject->agent, "\"approved\":true");
}

void subject_round_trip(struct subject *subject, const char *plan) {
    char id[PLANLATCH_ID_SIZE];
    AUTO_FREE char *request = fresh_request_line(id, plan);
    AUTO_FREE char *respond = respond_line(id);
    double asked = now_us();
    send_request(subject, request);
    if (subject->pause_ms)
        poll(NULL, 0, subject->pause_ms);
    double answered = now_us();
    wire_send(&subject->ui, respond);
    wire_await(&subject->agent, "\"approved\":true");
    double received = now_us();
    samples_add(&subject->whole, received - asked);
    samples_add(&subject->answer, received - answered);
    if (!subject->is_relay)
        wire_await(&subject->ui, "\"success\":true");
}
