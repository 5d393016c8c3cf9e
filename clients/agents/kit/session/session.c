#include "session.h"

#include "clients/agents/kit/daemon/reporter.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

void session_report(struct session *session) {
    const struct wait *alone = LIST_FIRST(&session->waits);
    while (alone && alone->asking)
        alone = LIST_NEXT(alone, link);
    enum session_state state = alone ? SESSION_WAITING : session->state;
    turn_follow_folder(session);
    if (!state)
        return;
    json_auto_t *params = json_copy(session->origin);
    fields_put_new(params, "state", json_string(session_state_name(state)));
    fields_put_new(params, "message", json_incref(alone ? alone->title : session->message));
    turn_add_to_report(session, params);
    reporter_update(session->reporter, params);
}

struct session *session_new(uv_loop_t *loop, const char *socket, const char *agent,
                            const json_t *id, const json_t *cwd, void *context) {
    struct session *session = alloc_zeroed(1, sizeof *session);
    *session = (struct session){
        .context = context,
        .origin = json_pack("{ss}", "agent", agent),
        .loop = loop,
        .socket = socket,
        .reporter = reporter_new(loop, socket, turn_take_request, session),
        .turn.calls = json_object(),
    };
    fields_put_text(session->origin, "sessionId", planlatch_text_of_json(id));
    fields_put_text(session->origin, "cwd", planlatch_text_of_json(cwd));
    return session;
}

void session_free(struct session *session) {
    if (!session)
        return;
    session_end_waits(session);
    turn_close(session);
    reporter_free(session->reporter);
    json_decref(session->origin);
    json_decref(session->message);
    json_decref(session->submitted);
    free(session);
}

void session_enter(struct session *session, enum session_state state, const json_t *message) {
    json_decref(session->message);
    session->message = json_is_string(message) ? json_incref((json_t *)message) : NULL;
    session->state = state;
    session_report(session);
}

void session_drop_prompt(struct session *session) {
    json_decref(TAKE(session->submitted));
    session->is_blocked = false;
}

void session_hold_prompt(struct session *session, const json_t *prompt) {
    if (!json_is_string(prompt))
        return;
    session_drop_prompt(session);
    session->submitted = json_incref((json_t *)prompt);
}

void session_work(struct session *session, const json_t *prompt) {
    session_hold_prompt(session, prompt);
    turn_begin(session);
    session_enter(session, SESSION_WORKING, NULL);
}

void session_accept_prompt(struct session *session) {
    if (!session->submitted || session->is_blocked)
        return;
    fields_put_new(session->origin, "prompt", TAKE(session->submitted));
    session_report(session);
}

void session_rest(struct session *session) {
    if (session->state == SESSION_IDLE)
        return;
    if (session->state == SESSION_WORKING) {
        json_decref(TAKE(session->turn.activity));
        turn_leave(session, TURN_STOPPED);
    }
    session_enter(session, SESSION_IDLE, NULL);
}

void session_report_outcome_new(struct session *session, const char *kind, bool prompt_kept,
                                struct planlatch_text reason, json_t *more) {
    json_auto_t *params = json_copy(session->origin);
    json_object_del(params, "prompt");
    json_object_set(params, "prompt", session->submitted);
    session->is_blocked = true;
    fields_put_new(params, "outcome",
                   json_pack("{ss sb so*}", "kind", kind, "prompt_kept", prompt_kept, "reason",
                             planlatch_text_encode(reason)));
    json_object_update_new(params, more);
    reports_prompt_outcome(session->socket, params);
    if (!session->submitted || json_equal(session->submitted, session_reply_text(session)))
        session_reply_failed(session, "a hook blocked it");
}

void session_wait_alone(struct session *session, const json_t *key, const char *title) {
    const struct wait *earlier = session_find(session, key);
    if (earlier && !earlier->adapter &&
        planlatch_text_is(planlatch_text_of_json(earlier->title), title))
        return;
    session_wait(session, (struct wait_setup){.key = key, .title = title});
}

struct wait *session_find(const struct session *session, const json_t *key) {
    struct wait *wait = LIST_FIRST(&session->waits);
    while (wait && !json_equal(wait->key, key))
        wait = LIST_NEXT(wait, link);
    return wait;
}

void session_end_waits(struct session *session) {
    SESSION_EACH_WAIT (wait, session)
        wait_moved_on_new(wait, NULL);
}

bool session_take_message(struct session *session, const json_t *message) {
    bool is_ours = false;
    SESSION_EACH_WAIT (wait, session) {
        if (wait->words.stage && json_equal(wait->words.message, message)) {
            wait->words.stage = WORDS_TAKEN;
            is_ours = true;
        }
    }
    return is_ours;
}

/* `failure` is NULL if the model has replied. */
static void end_words(struct wait *wait, const char *failure) {
    wait->words.stage = WORDS_NONE;
    wait->words.failure = failure ? alloc_format("%s", failure) : NULL;
    if (!wait->words.awaits_effect)
        wait_applied(wait);
}

void session_take_reply(struct session *session, const json_t *subagent) {
    SESSION_EACH_WAIT (wait, session)
        if (wait->words.stage == WORDS_TAKEN &&
            (subagent ? json_equal(wait->words.subagent, subagent) : !wait->words.subagent))
            end_words(wait, NULL);
}

void session_lose_words(struct session *session, const json_t *subagent, enum words_stage stages,
                        const char *why) {
    SESSION_EACH_WAIT (wait, session)
        if (wait->words.stage & stages && (!subagent || json_equal(wait->words.subagent, subagent)))
            end_words(wait, why);
}
