#include "call.h"

#include "message.h"
#include "proto/support/alloc.h"

enum call_status call_return_new(struct call *call, json_t *result) {
    if (!result)
        return CALL_FAILED;
    call->reply = message_result(call->id, result);
    json_decref(result);
    return CALL_SUCCEEDED;
}

void call_finish(struct call *call, enum call_status status) {
    if (status == CALL_CONTINUES)
        return;
    struct peer *peer = call->peer;
    AUTO_OUTGOING struct outgoing *reply =
        status == CALL_FAILED ? message_error(call->id, &call->error) : call->reply;
    if (reply && call->id)
        connection_send(&peer->connection, reply);
    json_decref(call->message);
    free(call);
    peer_release_notifications(peer);
    connection_resume(&peer->connection);
}

static void run_with_lock(void *context) {
    struct call *call = context;
    struct write_lock *lock = &call->service->background.lock;
    call_finish(call, call->handle(call));
    write_lock_release(lock);
}

static void read_on_thread(void *context) {
    struct call *call = context;
    call->database = store_borrow(call->service->store, &call->error);
    call->status = call->database ? call->handle(call) : CALL_FAILED;
    store_give_back(call->service->store, TAKE(call->database));
}

static void finish_read(void *context) {
    struct call *call = context;
    background_note_read(&call->service->background);
    if (call->after_read)
        call->after_read(call);
    call_finish(call, call->status);
}

enum call_status call_continue_on_reader(struct call *call, method_handler *handle) {
    struct background *background = &call->service->background;
    call->handle = handle;
    call->job = (struct job){.run = read_on_thread, .done = finish_read, .context = call};
    peer_hold_notifications(call->peer);
    /* A search can take seconds, and must not keep other reads waiting. */
    bool searches = fields_peek(call->params.object, "search").length;
    lane_submit(searches ? &background->searches : &background->reads, &call->job);
    return CALL_CONTINUES;
}

void call_start(struct peer *peer, json_t *message, json_t *id, enum call_place place,
                enum kind among, method_handler *handle) {
    struct call *call = alloc_zeroed(1, sizeof *call);
    call->service = peer->socket->service;
    call->peer = peer;
    call->message = json_incref(message);
    call->id = id;
    call->among = among;
    call->handle = handle;
    connection_suspend(&peer->connection);

    const json_t *params = json_object_get(message, "params");
    if (!params || json_is_null(params))
        fields_put_new(message, "params", json_object());
    if (call->service->drops_prompts)
        json_object_del(json_object_get(message, "params"), "prompt");
    /* A sandbox cannot pass as a machine of the fleet, or name who answered. */
    for (const char *const *name = (const char *[]){"imported", "by", NULL};
         peer->socket->via == PLANLATCH_VIA_AGENT && *name; name++)
        json_object_del(json_object_get(message, "params"), *name);
    call->params = fields_open(json_object_get(message, "params"), "", &call->error);

    struct background *background = &call->service->background;
    if (!call->params.ok) {
        call_finish(call, CALL_FAILED);
    } else if (place == CALL_ON_LOOP) {
        call_finish(call, handle(call));
    } else if (place == CALL_WITH_LOCK) {
        call->claim = (struct write_claim){.granted = run_with_lock, .context = call};
        write_lock_claim(&background->lock, &call->claim);
    } else {
        call_continue_on_reader(call, handle);
    }
}
