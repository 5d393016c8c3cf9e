#include "call.h"

#include "message.h"
#include "proto/support/alloc.h"

struct outgoing *call_set_reply(struct call *call, json_t *result) {
    AUTO_FREE char *text = alloc_json(result);
    json_decref(result);
    call->reply = message_result(call->id, text);
    return call->reply;
}

void call_finish(struct call *call) {
    struct peer *peer = call->peer;
    AUTO_OUTGOING struct outgoing *reply = call->reply;
    if (call->id) {
        reply = reply ? reply : message_error(call->id, &call->error);
        connection_send(&peer->connection, reply);
    }
    json_decref(call->message);
    free(call->id);
    free(call);
    peer_release_notifications(peer);
    connection_resume(&peer->connection);
}

static void run_handler(struct call *call) {
    json_t *result = call->handle(call);
    if (result)
        call_set_reply(call, result);
}

static void run_on_loop(void *context) {
    struct call *call = context;
    if (call->params.ok)
        run_handler(call);
}

static void finish_on_loop(void *context) {
    struct call *call = context;
    if (!call->continues)
        call_finish(call);
}

static void read_on_thread(void *context) {
    struct call *call = context;
    call->database = store_borrow(call->service->store, &call->error);
    if (call->database && call->params.ok)
        run_handler(call);
    store_give_back(call->service->store, TAKE(call->database));
}

static void finish_read(void *context) {
    struct call *call = context;
    background_note_read(&call->service->background);
    if (call->after_read)
        call->after_read(call);
    call_finish(call);
}

json_t *call_continue_on_reader(struct call *call, method_handler *handle) {
    struct background *background = &call->service->background;
    call->handle = handle;
    call->continues = true;
    call->job = (struct job){.run = read_on_thread, .done = finish_read, .context = call};
    peer_hold_notifications(call->peer);
    /* A search can take seconds, and must not keep other reads waiting. */
    bool searches = fields_peek(call->params.object, "search").length;
    job_submit(searches ? &background->searches : &background->reads, &call->job);
    return NULL;
}

void call_start(struct peer *peer, struct parsed_line *line, enum call_place place, enum kind among,
                method_handler *handle) {
    struct call *call = alloc_zeroed(1, sizeof *call);
    *call = (struct call){.service = peer->socket->service,
                          .peer = peer,
                          .message = json_incref(line->message),
                          .id = TAKE(line->id),
                          .among = among,
                          .handle = handle,
                          .job = {.begin = run_on_loop, .done = finish_on_loop, .context = call}};
    connection_suspend(&peer->connection);

    json_t *params = json_object_get(call->message, "params");
    if (!params || json_is_null(params))
        fields_put_new(call->message, "params", params = json_object());
    if (call->service->drops_prompts)
        json_object_del(params, "prompt");
    /* A sandbox cannot pass as a machine of the fleet, or name who answered. */
    if (peer->socket->via == PLANLATCH_VIA_AGENT) {
        json_object_del(params, "imported");
        json_object_del(params, "by");
    }
    call->params = fields_open(params, "", &call->error);

    if (place == CALL_ON_READER) {
        call_continue_on_reader(call, handle);
    } else if (place == CALL_AS_WRITER) {
        job_submit(&call->service->background.writes, &call->job);
    } else {
        run_on_loop(call);
        finish_on_loop(call);
    }
}
