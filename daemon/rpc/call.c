#include "call.h"

#include "message.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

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

struct inbox_call call_for_inbox(struct call *call) {
    const struct peer *peer = call->peer;
    return (struct inbox_call){&call->params, peer->socket->via, call->among,
                               moment_now(),  peer->name,        peer->connection.pid};
}

static void take_result(struct call *call, json_t *result) {
    if (result)
        call_set_reply(call, result);
}

static void run_as_writer(void *context) {
    struct call *call = context;
    struct inbox_call asked = call_for_inbox(call);
    call->service->store->writer->error = &call->error;
    take_result(call, call->method->in_inbox ? call->method->in_inbox(call->service->inbox, &asked)
                                             : call->method->as_writer(call));
}

static void finish_write(void *call) {
    call_finish(call);
}

static void read_on_thread(void *context) {
    struct call *call = context;
    call->database = store_borrow(call->service->store, &call->error);
    take_result(call, call->database ? call->read(call) : NULL);
    store_give_back(call->service->store, TAKE(call->database));
}

static void finish_read(void *context) {
    struct call *call = context;
    background_note_read(&call->service->background);
    if (call->after_read)
        call->after_read(call);
    call_finish(call);
}

json_t *call_continue_on_reader(struct call *call, method_handler *read) {
    struct background *background = &call->service->background;
    call->read = read;
    call->continues = true;
    call->job = (struct job){.run = read_on_thread, .done = finish_read, .context = call};
    peer_hold_notifications(call->peer);
    /* A search can take seconds, and must not keep other reads waiting. */
    bool searches = fields_peek(call->params.object, "search").length;
    job_submit(searches ? &background->searches : &background->reads, &call->job);
    return NULL;
}

void call_start(struct peer *peer, struct parsed_line *line, const struct method *method) {
    struct call *call = alloc_zeroed(1, sizeof *call);
    *call = (struct call){.method = method,
                          .service = peer->socket->service,
                          .peer = peer,
                          .message = json_incref(line->message),
                          .id = TAKE(line->id),
                          .among = string_after(method->name, "plan.") ? KIND_PLAN : KIND_ANY};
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

    if (!call->params.ok) {
        call_finish(call);
    } else if (method->on_reader) {
        call_continue_on_reader(call, method->on_reader);
    } else if (method->on_loop) {
        take_result(call, method->on_loop(call));
        if (!call->continues)
            call_finish(call);
    } else {
        call->job = (struct job){.begin = run_as_writer, .done = finish_write, .context = call};
        job_submit(&call->service->background.writes, &call->job);
    }
}
