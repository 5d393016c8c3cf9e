#include "events.h"

#include "clients/agents/kit/items/json_text.h"
#include "clients/agents/kit/items/model_words.h"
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
    if (params)
        session_wait(session,
                     (struct wait_setup){
                         .key = key,
                         .request = line,
                         .title = title,
                         .params = params,
                         .adapter = &adapter,
                         .hold = fields_is_true(line, "holds") ? HOLD_AGENT : HOLD_NOTHING,
                         .outage_ms = json_integer_value(json_object_get(line, "outageMs"))});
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

static void take_for_session(struct extension *extension, const json_t *line) {
    struct session *session = extension->session;
    json_t *text = json_object_get(line, "text"), *subagent = json_object_get(line, "subagent");
    if (fields_is(line, "event", "folder")) {
        fields_put_text(session->origin, "cwd", fields_peek(line, "cwd"));
    } else if (fields_is(line, "event", "prompt")) {
        take_prompt(session, text, subagent);
    } else if (fields_is(line, "event", "blocked")) {
        session_hold_prompt(session, text);
        session_report_outcome_new(session, "blocked_by_hook", false, fields_peek(line, "reason"),
                                   json_pack("{sO*}", "eventId", json_object_get(line, "eventId")));
    } else if (fields_is(line, "event", "work") && session->state != SESSION_WORKING) {
        json_keep(&extension->last_message, NULL);
        session_work(session, NULL);
    } else if (fields_is(line, "event", "said")) {
        json_keep(&extension->last_message, text);
    } else if (fields_is(line, "event", "rest") && session->state != SESSION_IDLE) {
        session_rest(session, extension->last_message);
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

bool extension_take(struct extension *extension, const json_t *line,
                    struct planlatch_error *error) {
    const char *agent = fields_peek(line, "agent").data;
    if (!extension->session && !(agent && fields_is(line, "event", "start")))
        return planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD,
                              "this extension is of another version; restart the agent");
    if (!extension->session)
        extension->session = session_new(extension->loop, extension->socket, agent,
                                         json_object_get(line, "sessionId"),
                                         json_object_get(line, "cwd"), extension);
    struct wait *wait = session_find(extension->session, json_object_get(line, "key"));
    if (fields_is(line, "event", "wait") && !(wait && wait->asking))
        begin_wait(extension->session, line);
    else if (wait)
        take_for_wait(wait, line);
    else
        take_for_session(extension, line);
    return true;
}

void extension_end(struct extension *extension) {
    if (!extension->session)
        return;
    SESSION_EACH_WAIT (wait, extension->session)
        if (wait->answer.is_given)
            wait_fail(wait, "the agent ended before the answer was seen to take effect");
    session_free(TAKE(extension->session));
    json_decref(TAKE(extension->last_message));
}
