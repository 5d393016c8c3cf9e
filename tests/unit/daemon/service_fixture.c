#include "service_fixture.h"

#include "daemon/rpc/dispatch.h"
#include "daemon/rpc/peer.h"
#include "proto/fields.h"

struct service service;
struct far_end control, agent, watcher;

static struct served_socket sockets[2];
static struct pool pools[2];

void service_set_up(void) {
    folder_set_up();
    loop_set_up();
    service = (struct service){0};
    ASSERT_OK(service_open(&service, &loop, store_folder, INBOX_GRACE_MS, &store_error),
              store_error);
    for (size_t via = 0; via < COUNT_OF(pools); via++) {
        sockets[via] = (struct served_socket){.service = &service, .via = (enum planlatch_via)via};
        ck_assert(pool_init(&pools[via], &loop, &dispatch_handler, &sockets[via], NULL));
    }
    control = far_end_connect(&pools[PLANLATCH_VIA_CONTROL]);
    agent = far_end_connect(&pools[PLANLATCH_VIA_AGENT]);
    watcher = far_end_connect(&pools[PLANLATCH_VIA_CONTROL]);
    call(&watcher, "ui.register", "{}");
}

void service_tear_down(void) {
    for (size_t via = 0; via < COUNT_OF(pools); via++)
        pool_close(&pools[via]);
    service_stop(&service);
    loop_tear_down();
    service_close(&service);
    far_end_close(&control);
    far_end_close(&agent);
    far_end_close(&watcher);
    folder_tear_down();
}

void send_call(struct far_end *end, const char *method, const char *params) {
    json_t *message = parsed("{'jsonrpc':'2.0','id':1,'method':'%s','params':%s}", method, params);
    far_end_send(end, FORMATTED("%s\n", keep_string(json_dumps(message, JSON_COMPACT))));
}

json_t *next_message(struct far_end *end) {
    const char *line = far_end_next_line(end);
    ck_assert_ptr_nonnull(line);
    return keep_json(json_loads(line, 0, NULL));
}

json_t *call(struct far_end *end, const char *method, const char *params) {
    send_call(end, method, params);
    json_t *reply = next_message(end);
    ck_assert_msg(json_object_get(reply, "result"), "%s", keep_string(json_dumps(reply, 0)));
    return json_object_get(reply, "result");
}

struct planlatch_error refusal(struct far_end *end, const char *method, const char *params) {
    send_call(end, method, params);
    const json_t *refused = json_object_get(next_message(end), "error");
    ck_assert_ptr_nonnull(refused);
    struct planlatch_error error;
    planlatch_fail(&error, (int)json_integer_value(json_object_get(refused, "code")), "%s",
                   fields_peek(refused, "message").data);
    return error;
}

void request_plan(const char *id) {
    send_call(&control, "plan.request",
              FORMATTED("{'requestId':'%s','planContent':'text of %s'}", id, id));
    ASSERT_MEMBERS(next_message(&watcher), "{'method':'plan.requested'}");
}
