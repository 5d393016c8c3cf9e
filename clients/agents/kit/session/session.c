#include "session.h"

#include "clients/agents/kit/daemon/reporter.h"
#include "clients/agents/kit/items/blocked_prompt.h"
#include "clients/agents/kit/items/plan_offer.h"
#include "clients/base/system/file.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define HOLDING_NOTICE "Its agent shows no dialog while this waits here."

static void report(struct session *session) {
    const struct wait *alone = LIST_FIRST(&session->waits);
    while (alone && alone->review)
        alone = LIST_NEXT(alone, link);
    enum session_state state = alone ? SESSION_WAITING : session->state;
    if (!state)
        return;
    json_auto_t *params = json_copy(session->origin);
    fields_put_new(params, "state", json_string(session_state_name(state)));
    fields_put_new(params, "message", json_incref(alone ? alone->title : session->message));
    reporter_tell(session->reporter, params);
}

struct session *session_new(uv_loop_t *loop, const char *socket, const char *agent,
                            const json_t *id, const json_t *cwd, void *context) {
    struct session *session = alloc_zeroed(1, sizeof *session);
    *session = (struct session){
        .context = context,
        .origin = json_pack("{ss}", "agent", agent),
        .loop = loop,
        .socket = socket,
        .reporter = reporter_new(loop, socket),
    };
    fields_put_text(session->origin, "sessionId", planlatch_text_of_json(id));
    fields_put_text(session->origin, "cwd", planlatch_text_of_json(cwd));
    return session;
}

void session_free(struct session *session) {
    if (!session)
        return;
    session_end_waits(session);
    reporter_free(session->reporter);
    json_decref(session->origin);
    json_decref(session->message);
    json_decref(session->submitted);
    free(session);
}

static void enter(struct session *session, enum session_state state, const json_t *message) {
    json_decref(session->message);
    session->message = json_is_string(message) ? json_incref((json_t *)message) : NULL;
    session->state = state;
    report(session);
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
    enter(session, SESSION_WORKING, NULL);
}

void session_accept_prompt(struct session *session) {
    if (!session->submitted || session->is_blocked)
        return;
    fields_put_new(session->origin, "prompt", TAKE(session->submitted));
    report(session);
}

void session_rest(struct session *session, const json_t *message) {
    if (json_string_length(message))
        session_accept_prompt(session);
    /* An agent may end a blocked prompt's turn with a message that quotes it. */
    json_auto_t *words = blocked_prompt_removed(planlatch_text_of_json(message),
                                                planlatch_text_of_json(session->submitted));
    enter(session, SESSION_IDLE, words);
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
}

static void forget_words(struct wait *wait) {
    json_decref(wait->words.message);
    json_decref(wait->words.subagent);
    free(wait->words.failure);
    wait->words = (struct wait_words){0};
}

static void forget_answer(struct wait *wait) {
    forget_words(wait);
    wait->answer = (struct wait_answer){0};
    json_decref(TAKE(wait->result));
}

static void read_text(void *context, const struct planlatch_result *result) {
    struct wait *wait = context;
    forget_answer(wait);
    if (wait->adapter->read_text) {
        wait->adapter->read_text(wait, result);
        return;
    }
    struct review_event event = {.kind = REVIEW_TEXT_IS_OURS};
    json_auto_t *text = NULL;
    if (wait->plan_file && !result->edited_plan.data) {
        text = plan_file_read(wait->plan_file);
        event = (struct review_event){.kind = REVIEW_TEXT, .text = planlatch_text_of_json(text)};
    }
    review_driver_feed(wait->review, event);
}

static void apply(void *context, const struct planlatch_result *result,
                  struct planlatch_text approved) {
    struct wait *wait = context;
    wait->result = json_incref((json_t *)review_driver_result(wait->review));
    const json_t *json = json_object_get(wait->result, "answer");
    wait->answer = (struct wait_answer){
        .is_given = true,
        .accepts = result->response.approved || fields_is_true(json, "allowed") ||
                   json_object_get(json, "answers"),
        .feedback = json ? fields_peek(json, "feedback") : result->response.feedback,
        .plan = *result,
        .approved = approved,
        .json = json,
    };
    struct planlatch_error error;
    if (wait->plan_file && result->edited_plan.data &&
        !file_replace(wait->plan_file, result->edited_plan, &error))
        wait_fail(wait, error.message);
    else
        wait->adapter->apply(wait);
}

static void wait_free(struct wait *wait) {
    review_driver_free(wait->review);
    if (wait->adapter && wait->adapter->release)
        wait->adapter->release(wait);
    LIST_REMOVE(wait, link);
    report(wait->session);
    forget_answer(wait);
    json_decref(wait->key);
    json_decref(wait->request);
    json_decref(wait->title);
    free(wait->plan_file);
    free(wait);
}

static void finish(void *context, const char *failure) {
    struct wait *wait = context;
    if (wait->is_ending)
        return;
    wait->is_ending = !wait->title;
    if (wait->adapter->give_up)
        wait->adapter->give_up(wait, failure); /* first, since the review holds `failure` */
    review_driver_free(TAKE(wait->review));
    forget_answer(wait);
    if (wait->is_ending)
        wait_free(wait);
    else
        report(wait->session);
}

static void outage(void *context) {
    struct wait *wait = context;
    if (wait->adapter->outage)
        wait->adapter->outage(wait);
    else
        wait_fail(wait, "the daemon went away and did not come back");
}

static void ask(struct wait *wait, const struct wait_setup *asked) {
    json_t *params = asked->params;
    static const struct review_adapter adapter = {
        .read_text = read_text, .apply = apply, .outage = outage, .finish = finish};
    struct session *session = wait->session;
    struct review_setup setup = {session->loop, session->socket, asking_limits_beside_dialog(),
                                 &adapter, wait};
    session_accept_prompt(session);
    json_object_update_missing(params, session->origin);
    if (asked->hold)
        setup.limits = asking_limits_holding_agent(
            fields_peek(params, "planContent").length +
            fields_peek(json_object_get(params, "ask"), "detail").length);
    if (asked->outage_ms)
        setup.limits.outage_ms = asked->outage_ms;
    if (asked->hold == HOLD_DIALOG)
        json_object_update_missing_new(
            params, json_pack("{sb ss}", "canHandBack", true, "notice", HOLDING_NOTICE));
    wait->review = review_driver_start(&setup, params);
}

struct wait *session_wait(struct session *session, struct wait_setup setup) {
    json_auto_t *params = setup.params;
    wait_moved_on_new(session_find(session, setup.key), NULL);
    struct wait *wait = alloc_zeroed(1, sizeof *wait);
    *wait = (struct wait){
        .session = session,
        .key = json_incref((json_t *)setup.key),
        .request = json_incref((json_t *)setup.request),
        .kind = params ? kind_of(params) : KIND_ANY,
        .context = setup.context,
        .adapter = setup.adapter,
        .plan_file = setup.plan_file ? alloc_format("%s", setup.plan_file) : NULL,
        .title = json_string(setup.title),
    };
    LIST_INSERT_HEAD(&session->waits, wait, link);
    if (params)
        ask(wait, &setup);
    report(session);
    return wait;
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

static void end(struct wait *wait, struct review_event event) {
    if (!wait || wait->is_ending)
        return;
    wait->is_ending = true;
    if (wait->review)
        review_driver_feed(wait->review, event);
    wait_free(wait);
}

void session_end_waits(struct session *session) {
    SESSION_EACH_WAIT (wait, session)
        wait_moved_on_new(wait, NULL);
}

void wait_applied(struct wait *wait) {
    if (wait && wait->words.stage)
        wait->words.awaits_effect = false;
    else if (wait && wait->words.failure)
        wait_unheard(wait, wait->words.failure);
    else
        end(wait, (struct review_event){.kind = REVIEW_APPLIED});
}

void wait_unheard(struct wait *wait, const char *why) {
    AUTO_FREE char *reason = alloc_format("the model was not seen to get your words: %s", why);
    end(wait, (struct review_event){.kind = REVIEW_FAILED, .reason = reason});
}

void wait_unconfirmed(struct wait *wait) {
    end(wait, (struct review_event){.kind = REVIEW_HANDED_OVER});
}

void wait_moved_on_new(struct wait *wait, json_t *elsewhere) {
    end(wait, (struct review_event){.kind = REVIEW_MOVED_ON, .elsewhere = elsewhere});
    json_decref(elsewhere);
}

void wait_fail(struct wait *wait, const char *reason) {
    if (wait->review)
        review_driver_feed(wait->review,
                           (struct review_event){.kind = REVIEW_FAILED, .reason = reason});
}

json_t *wait_verdict(const struct wait *wait, bool accepts) {
    if (wait->kind == KIND_QUESTION)
        return accepts ? json_object() : json_pack("{sb}", "declined", true);
    return json_pack("{sb}", wait->kind == KIND_PLAN ? "approved" : "allowed", accepts);
}

void wait_expect_reply_new(struct wait *wait, struct wait_words words) {
    forget_words(wait);
    wait->words = words;
    wait->words.stage = words.message ? WORDS_SENT : WORDS_TAKEN;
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
