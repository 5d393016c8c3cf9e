#include "requests.h"

#include "app_server.h"
#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/notice.h"
#include "proto/fields.h"
#include "request_kinds.h"

#define SUBAGENT_NOTICE "A subagent asks this. Codex passes it no feedback."

/* How far an answer has come. It is kept in the wait's request, as are `callId`, `result`
 * and `mayRun`. */
enum stage {
    STAGE_ASKING,
    STAGE_CATCHING_UP, /* until a round trip has brought any news of the dialog's answer */
    STAGE_STEERING,    /* a reply carries no words. Sent first, they reach the model with it */
    STAGE_REPLIED,
};

static json_t *member(const struct wait *wait, const char *name) {
    return json_object_get(json_object_get(wait->request, "params"), name);
}

static enum stage stage_of(const struct wait *wait) {
    return wait && wait->answer.is_given ? (enum stage)fields_peek_integer(wait->request, "stage")
                                         : STAGE_ASKING;
}

static void enter(const struct wait *wait, enum stage stage) {
    json_object_set_new(wait->request, "stage", json_integer(stage));
}

static bool has_words(const struct wait *wait) {
    return !wait->answer.accepts && !planlatch_text_is_blank(wait->answer.feedback);
}

static bool is_of_subagent(const struct thread *thread, const json_t *request) {
    return !json_equal(json_object_get(json_object_get(request, "params"), "threadId"), thread->id);
}

static void apply(struct wait *wait) {
    struct planlatch_error error = {.message = "Codex does not offer that choice"};
    json_t *result = request_kind_of(wait->request)->result(wait, &error);
    if (!result) {
        wait_fail(wait, error.message);
        return;
    }
    json_object_set_new(wait->request, "result", result);
    enter(wait, STAGE_CATCHING_UP);
    app_server_call_for_new(wait, "thread/read",
                            json_pack("{sO}", "threadId", member(wait, "threadId")));
}

static void steer(struct wait *wait) {
    json_t *params =
        app_server_message_new(wait, words_of_refusal(wait->kind, wait->answer.feedback));
    json_object_set(params, "threadId", member(wait, "threadId"));
    json_object_set(params, "expectedTurnId", member(wait, "turnId"));
    enter(wait, STAGE_STEERING);
    app_server_call_for_new(wait, "turn/steer", params);
}

static void send_answer(const struct wait *wait) {
    const struct thread *thread = wait->session->context;
    enter(wait, STAGE_REPLIED);
    websocket_send_new(thread->server, json_pack("{sO sO}", "id", wait->key, "result",
                                                 json_object_get(wait->request, "result")));
}

void requests_take(struct thread *thread, const json_t *request) {
    static const struct wait_adapter adapter = {.apply = apply};
    const struct request_kind *kind = request_kind_of(request);
    const json_t *id = json_object_get(request, "id");
    if (!kind || session_find(thread->session, id))
        return;
    json_auto_t *kept = json_copy((json_t *)request);
    json_object_set(kept, "callId", request_call_id(thread, request));
    json_t *params = kind->describe(thread, request);
    if (params && is_of_subagent(thread, request))
        notice_add(params, SUBAGENT_NOTICE);
    session_wait(thread->session, (struct wait_setup){.key = id,
                                                      .request = kept,
                                                      .title = kind->title,
                                                      .params = params,
                                                      .adapter = &adapter});
}

void requests_take_call_result(struct wait *wait, const json_t *reply) {
    enum stage stage = stage_of(wait);
    if (stage == STAGE_CATCHING_UP && has_words(wait))
        steer(wait);
    else if (stage == STAGE_CATCHING_UP || stage == STAGE_STEERING)
        send_answer(wait);
    if (stage == STAGE_STEERING && app_server_refusal(reply))
        wait_fail(wait, "Codex got your answer, but refused the message with your feedback");
}

/* A subagent's outputs are in a transcript of its own. */
static bool can_be_confirmed(const struct thread *thread, const struct wait *wait) {
    return json_object_get(wait->request, "callId") &&
           !(request_kind_of(wait->request)->agrees && is_of_subagent(thread, wait->request));
}

void requests_take_resolved(const struct thread *thread, const json_t *id) {
    struct wait *wait = session_find(thread->session, id);
    if (stage_of(wait) != STAGE_REPLIED)
        wait_moved_on_new(wait, NULL);
    else if (!can_be_confirmed(thread, wait))
        wait_unconfirmed(wait);
}

static bool has_reply_for(const struct wait *wait, const json_t *item_id) {
    return stage_of(wait) == STAGE_REPLIED &&
           json_equal(json_object_get(wait->request, "callId"), item_id);
}

static void settle(struct wait *wait, bool agrees) {
    if (agrees)
        wait_applied(wait);
    else
        wait_moved_on_new(wait, NULL);
}

void requests_take_status(const struct thread *thread, const json_t *item_id, bool was_declined) {
    SESSION_EACH_WAIT (wait, thread->session)
        if (has_reply_for(wait, item_id) && !request_kind_of(wait->request)->agrees)
            settle(wait, wait->answer.accepts != was_declined);
}

void requests_take_output(const struct thread *thread, const json_t *payload) {
    SESSION_EACH_WAIT (wait, thread->session) {
        if (!has_reply_for(wait, json_object_get(payload, "call_id")) ||
            !request_kind_of(wait->request)->agrees)
            continue;
        json_auto_t *output = json_text_parse(fields_peek(payload, "output"), NULL);
        settle(wait, request_kind_of(wait->request)
                         ->agrees(output, json_object_get(wait->request, "result")));
    }
}

static bool is_among_commands(const struct thread *thread, const struct wait *wait) {
    return json_object_get(thread->commands, fields_peek(wait->request, "callId").data) != NULL;
}

void requests_take_turn_end(const struct thread *thread, const json_t *thread_id,
                            bool is_completed) {
    SESSION_EACH_WAIT (wait, thread->session) {
        if (!json_equal(member(wait, "threadId"), thread_id))
            continue;
        bool was_allowed = stage_of(wait) == STAGE_REPLIED && wait->answer.accepts &&
                           !request_kind_of(wait->request)->agrees;
        if (was_allowed && !is_completed && is_among_commands(thread, wait))
            json_object_set(wait->request, "mayRun", json_true());
        else
            settle(wait, was_allowed && is_completed);
    }
}

void requests_take_commands(const struct thread *thread) {
    SESSION_EACH_WAIT (wait, thread->session)
        if (fields_is_true(wait->request, "mayRun"))
            settle(wait, is_among_commands(thread, wait));
}
