#include "events.h"

#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/notice.h"
#include "proto/fields.h"
#include "proto/support/cleanup.h"

/* Marks in a wait's `request`, which is the line that began it. */
#define HAS_MOVED_ON "hasMovedOn"
#define HAS_CHANGED "hasChanged" /* the text, while an answer was being applied */

static void send_new(const struct wait *wait, json_t *line) {
    const struct extension *extension = wait->session->context;
    json_object_set(line, "key", wait->key);
    extension->send_new(line);
}

/* An edit replaces the agent's text, so that needs no check until the edit has been written. */
static void read_text(struct wait *wait) {
    bool has_changed = json_object_del(wait->request, HAS_CHANGED) == 0;
    if (wait->answer.plan.edited_plan.data && !has_changed)
        wait_feed(wait, (struct review_event){.kind = REVIEW_TEXT_IS_OURS});
    else
        send_new(wait, json_pack("{sb}", "read", true));
}

static json_t *words_of(const struct wait *wait, const char *opening) {
    const struct wait_answer *answer = &wait->answer;
    if (!answer->accepts)
        return words_of_refusal(wait->kind, answer->feedback);
    bool is_as_proposed = planlatch_text_equal(
        answer->approved, fields_peek(json_object_get(wait->request, "params"), "planContent"));
    return words_beside_approval(
        opening, is_as_proposed ? (struct planlatch_text){0} : answer->approved, answer->feedback);
}

static void apply(struct wait *wait) {
    bool is_plan = wait->kind == KIND_PLAN;
    send_new(wait,
             json_pack("{sO so* so*}", "answer", is_plan ? wait->answer.result : wait->answer.json,
                       "words", words_of(wait, NULL), "wordsToImplement",
                       is_plan ? words_of(wait, WORDS_IMPLEMENT) : NULL));
}

static void give_up(struct wait *wait, const char *failure) {
    /* A failure may have been cut in the middle of a character. */
    json_t *text = json_string(failure);
    send_new(wait, json_pack("{so}", "failure", text ? text : json_string("planlatch failed")));
    wait->adapter = NULL;
}

static void release(struct wait *wait) {
    send_new(wait, json_object());
}

static void begin_wait(struct session *session, const json_t *line) {
    static const struct wait_adapter adapter = {apply, give_up, release, read_text, NULL};
    const json_t *key = json_object_get(line, "key");
    const char *title = fields_peek(line, "title").data;
    json_t *params = json_copy(json_object_get(line, "params"));
    notice_add_claim(params, fields_peek(line, "claim"));
    if (params)
        session_wait(session, (struct wait_setup){
                                  .key = key,
                                  .request = line,
                                  .title = title,
                                  .params = params,
                                  .adapter = &adapter,
                                  .hold = fields_is_true(line, "holds") ? HOLD_AGENT : HOLD_NOTHING,
                                  .outage_ms = fields_peek_integer(line, "outageMs")});
    else if (title)
        session_wait_alone(session, key, title);
}

/* While an answer is being applied, the end of the dialog may be its effect. */
static void end_wait(struct wait *wait, const json_t *line) {
    if (wait->answer.is_given)
        json_object_set(wait->request, HAS_MOVED_ON, json_true());
    else
        wait_moved_on_new(wait, json_incref(json_object_get(line, "elsewhere")));
}

static void take_effect(struct wait *wait, const json_t *line) {
    struct session *session = wait->session;
    bool has_moved_on = fields_is_true(wait->request, HAS_MOVED_ON);
    if (fields_peek(line, "failure").data) {
        wait_fail(wait, fields_peek(line, "failure").data);
        if (has_moved_on)
            wait_moved_on_new(session_find(session, json_object_get(line, "key")), NULL);
    } else if (!wait->answer.is_given) {
        return;
    } else if (fields_is(line, "effect", "applied")) {
        wait_applied(wait);
    } else if (fields_is(line, "effect", "changed") && !has_moved_on) {
        json_object_set(wait->request, HAS_CHANGED, json_true());
        wait_feed(wait, (struct review_event){.kind = REVIEW_CHANGED});
    } else {
        wait_moved_on_new(wait, NULL);
    }
}

static void take_for_wait(struct wait *wait, const json_t *line) {
    if (fields_is(line, "event", "end"))
        end_wait(wait, line);
    else if (fields_is(line, "event", "effect"))
        take_effect(wait, line);
    else if (fields_is(line, "event", "text"))
        wait_feed(wait,
                  (struct review_event){.kind = REVIEW_TEXT, .text = fields_peek(line, "text")});
    else if (fields_is(line, "event", "words") && wait->answer.is_given)
        wait_expect_reply_new(
            wait, (struct wait_words){.message = json_incref(json_object_get(line, "message")),
                                      .subagent = json_incref(json_object_get(line, "subagent")),
                                      .awaits_effect = true});
}

static void take_prompt(struct session *session, const json_t *text, const json_t *subagent) {
    if (session_take_message(session, text) || subagent || words_are_ours(json_string_value(text)))
        return;
    session_hold_prompt(session, text);
    session_accept_prompt(session);
}

static void send_reply(struct session *session, json_t *text) {
    const struct extension *extension = session->context;
    extension->send_new(json_pack("{sO sO*}", "message", text, "serial",
                                  json_object_get(extension->rest, "serial")));
}

static void send_stop(struct session *session) {
    const struct extension *extension = session->context;
    extension->send_new(json_pack("{sb}", "stop", true));
}

static bool has_answer_under_way(const struct session *session) {
    SESSION_EACH_WAIT (wait, session)
        if (wait->answer.is_given &&
            (wait->words.stage != WORDS_TAKEN || wait->words.awaits_effect))
            return true;
    return false;
}

static void end_turn_unless_held(struct extension *extension) {
    if (!extension->rest_is_held || has_answer_under_way(extension->session))
        return;
    extension->rest_is_held = false;
    const json_t *rest = extension->rest;
    enum turn_outcome outcome = turn_outcome_of(rest);
    session_end_turn(extension->session,
                     (struct turn_ending){
                         .outcome = outcome ? outcome : TURN_FINISHED,
                         .message = planlatch_text_of_json(extension->last_message),
                         .error = fields_peek(rest, "error"),
                         .left_running = fields_peek(rest, "leftRunning"),
                         .is_sequel = fields_is_true(rest, "isSequel"),
                     });
}

/* The agent has gone on, so its turn has not ended after all. */
static void forget_held_rest(struct extension *extension) {
    if (extension->rest_is_held)
        json_keep(&extension->last_message, NULL);
    extension->rest_is_held = false;
}

/* False for a line that is not about a turn. */
static bool take_for_turn(struct extension *extension, const json_t *line) {
    struct session *session = extension->session;
    if (fields_is(line, "event", "work")) {
        if (session->state != SESSION_WORKING)
            json_keep(&extension->last_message, NULL);
        forget_held_rest(extension);
        session_work(session, NULL);
        session_end_call(session, "");
    } else if (fields_is(line, "event", "call")) {
        session_begin_call(session, fields_peek(line, "id").data, fields_peek(line, "tool").data,
                           json_object_get(line, "input"));
    } else if (fields_is(line, "event", "called")) {
        session_end_call(session, fields_peek(line, "id").data);
    } else if (fields_is(line, "event", "retry")) {
        session_retry(session,
                      (struct turn_retry){.attempt = (int)fields_peek_integer(line, "attempt"),
                                          .next_at = fields_peek_integer(line, "nextAt"),
                                          .error = fields_peek(line, "error")});
    } else if (fields_is(line, "event", "said")) {
        json_keep(&extension->last_message, json_object_get(line, "text"));
    } else if (fields_is(line, "event", "rest") && session->state != SESSION_IDLE) {
        json_keep(&extension->rest, line);
        extension->rest_is_held = true;
    } else if (fields_is(line, "event", "arrived") && fields_peek(line, "failure").data) {
        session_reply_failed(session, fields_peek(line, "failure").data);
    } else if (fields_is(line, "event", "arrived")) {
        session_reply_arrived(session);
    } else {
        return false;
    }
    return true;
}

static void take_for_session(struct extension *extension, const json_t *line) {
    struct session *session = extension->session;
    json_t *text = json_object_get(line, "text"), *subagent = json_object_get(line, "subagent");
    if (fields_is(line, "event", "folder")) {
        fields_put_text(session->origin, "cwd", fields_peek(line, "cwd"));
        session_report(session);
    } else if (fields_is(line, "event", "prompt")) {
        if (!subagent)
            forget_held_rest(extension);
        take_prompt(session, text, subagent);
    } else if (fields_is(line, "event", "blocked")) {
        session_hold_prompt(session, text);
        session_report_outcome_new(session, "blocked_by_hook", false, fields_peek(line, "reason"),
                                   json_pack("{sO*}", "eventId", json_object_get(line, "eventId")));
    } else if (fields_is(line, "event", "exit")) {
        extension->has_exited = true;
    } else if (fields_is(line, "event", "reply")) {
        session_take_reply(session, subagent);
    } else if (fields_is(line, "event", "silence") && fields_peek(line, "why").data) {
        session_lose_words(session, subagent,
                           fields_is(line, "only", "sent")    ? WORDS_SENT
                           : fields_is(line, "only", "taken") ? WORDS_TAKEN
                                                              : WORDS_ANY,
                           fields_peek(line, "why").data);
    } else if (fields_is(line, "event", "ping")) {
        extension->send_new(json_object());
    }
}

static void start(struct extension *extension, const json_t *line) {
    json_keep(&extension->start, line);
    extension->session =
        session_new(extension->loop, extension->socket, fields_peek(line, "agent").data,
                    json_object_get(line, "sessionId"), json_object_get(line, "cwd"), extension);
    fields_put_text(extension->session->origin, "instance", fields_peek(line, "instance"));
    const json_t *offers = json_object_get(line, "offers");
    const char *why_no_reply = fields_peek(offers, "whyNoReply").data;
    bool is_headless = fields_is_true(offers, "isHeadless");
    if (is_headless && !why_no_reply)
        why_no_reply = "A headless run takes no reply.";
    extension->turns = (struct turn_adapter){.reply = why_no_reply ? NULL : send_reply,
                                             .why_no_reply = why_no_reply,
                                             .stop = send_stop,
                                             .is_headless = is_headless};
    if (offers)
        session_offer(extension->session, &extension->turns);
}

bool extension_take(struct extension *extension, const json_t *line,
                    struct planlatch_error *error) {
    const char *agent = fields_peek(line, "agent").data;
    if (!extension->session && !(agent && fields_is(line, "event", "start")))
        return planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD,
                              "this extension is of another version; restart the agent");
    if (!extension->session)
        start(extension, line);
    struct wait *wait = session_find(extension->session, json_object_get(line, "key"));
    if (fields_is(line, "event", "wait") && !(wait && wait->asking))
        begin_wait(extension->session, line);
    else if (wait)
        take_for_wait(wait, line);
    else if (!take_for_turn(extension, line))
        take_for_session(extension, line);
    end_turn_unless_held(extension);
    return true;
}

void extension_end(struct extension *extension) {
    if (!extension->session)
        return;
    SESSION_EACH_WAIT (wait, extension->session)
        if (wait->answer.is_given)
            wait_fail(wait, "the agent ended before the answer was seen to take effect");
    end_turn_unless_held(extension);
    if (!extension->has_exited)
        session_lose_agent(extension->session, planlatch_text_of_json(extension->last_message));
    session_free(TAKE(extension->session));
    json_decref(TAKE(extension->start));
    json_decref(TAKE(extension->rest));
    json_decref(TAKE(extension->last_message));
}
