/* The item that a turn leaves, and the reply or the stop that comes back. */
#include "session.h"

#include "clients/agents/kit/daemon/origin.h"
#include "clients/agents/kit/items/blocked_prompt.h"
#include "clients/agents/kit/work/tracker.h"
#include "proto/fields.h"
#include "proto/items/ids.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"

#define REASON_SESSION_ENDED "the session ended before the agent had confirmed it"

static bool is_unattended(const struct session_turn *turn) {
    return turn->adapter->is_headless || (origin_is_nested() && !turn->is_persons);
}

static bool leaves_items(const struct session_turn *turn) {
    return turn->adapter && (!is_unattended(turn) ||
                             planlatch_text_is(planlatch_text_of(getenv("PLANLATCH_TURNS")), "1"));
}

static json_t *ask_of(const struct session_turn *turn) {
    return json_object_get(turn->ending, "ask");
}

static void withdraw(struct session_turn *turn) {
    if (turn->asking)
        asking_withdraw(turn->asking, NULL);
    asking_free(TAKE(turn->asking));
}

static void take_reply(struct session *session, const char *id, json_t *text) {
    struct session_turn *turn = &session->turn;
    json_decref(turn->reply);
    turn->reply = json_pack("{ss sO}", "requestId", id, "text", text);
    if (turn->adapter->reply)
        turn->adapter->reply(session, text);
    else
        session_reply_failed(session, turn->adapter->why_no_reply);
}

static void ask_new(struct session *session, json_t *more);

static void on_asking_event(void *context, enum asking_event event) {
    struct session *session = context;
    void (*release)(struct session *) = session->turn.adapter->release;
    if (event == ASKING_STORED)
        tracker_attach(session->turn.tracker, asking_id(session->turn.asking));
    if (event == ASKING_OUTAGE && release)
        release(session);
    if (event != ASKING_ENDED && event != ASKING_FAILED)
        return;
    struct asking *ended = TAKE(session->turn.asking);
    json_t *text = json_object_get(json_object_get(asking_result_json(ended), "answer"), "reply");
    if (event == ASKING_ENDED && text)
        take_reply(session, asking_id(ended), text);
    else if (release)
        release(session);
    /* An agent that is free again can wait for the daemon. */
    if (event == ASKING_FAILED && release)
        ask_new(session, json_object());
    asking_free(ended);
}

/* `more` has members for the `ask`, and is taken over. */
static void ask_new(struct session *session, json_t *more) {
    struct session_turn *turn = &session->turn;
    json_t *ask = json_copy(ask_of(turn));
    json_object_update_new(ask, more);
    json_auto_t *params = json_copy(turn->ending);
    fields_put_new(params, "ask", ask);
    if (!leaves_items(turn))
        return;
    bool is_alive = turn_outcome_of(ask) != TURN_DIED;
    const struct turn_adapter *adapter = turn->adapter;
    json_object_update_new(
        ask, adapter->reply && is_alive
                 ? json_pack("{sb ss*}", "canReply", true, "commandMarks", adapter->command_marks)
                 : json_pack("{ss*}", "whyNoReply", is_alive ? adapter->why_no_reply : NULL));
    json_object_update_missing(params, session->origin);
    fields_put_new(params, "workFollows", turn->tracker ? json_true() : NULL);
    withdraw(turn);
    struct asking_limits limits =
        adapter->release ? asking_limits_holding_agent(fields_peek(ask, "message").length)
                         : asking_limits_while_idle();
    turn->asking = asking_start(
        &(struct asking_setup){session->loop, session->socket, limits, on_asking_event, session},
        params);
}

static void ask_quietly(struct session *session) {
    ask_new(session, json_pack("{sb}", "quiet", true));
}

void turn_follow_folder(struct session *session) {
    tracker_follow(session->turn.tracker, fields_peek(session->origin, "cwd").data);
}

void turn_take_approval(struct session *session, const char *id, struct planlatch_text plan) {
    turn_follow_folder(session);
    tracker_approve_plan(session->turn.tracker, id, plan);
}

static void track_turn(struct session *session) {
    turn_follow_folder(session);
    tracker_begin_turn(session->turn.tracker);
}

void session_offer(struct session *session, const struct turn_adapter *adapter) {
    struct session_turn *turn = &session->turn;
    bool changes_item = turn->asking && !turn->adapter->reply != !adapter->reply;
    turn->adapter = adapter;
    if (!turn->tracker && leaves_items(turn))
        turn->tracker = tracker_new(session->loop, session->socket);
    if (turn->id[0])
        track_turn(session);
    if (changes_item)
        ask_quietly(session);
    session_report(session);
}

void turn_begin(struct session *session) {
    struct session_turn *turn = &session->turn;
    if (turn->id[0])
        return;
    id_fill_random(turn->id, sizeof turn->id, NULL);
    track_turn(session);
    withdraw(turn);
    json_decref(TAKE(turn->activity));
}

static void note_ending(struct session *session, struct turn_ending ending) {
    struct session_turn *turn = &session->turn;
    json_t *ask =
        json_pack("{ss so* so* so* so*}", "outcome", turn_outcome_names[ending.outcome], "message",
                  turn_text_within(ending.message, TURN_TEXT_BYTES_MAX), "error",
                  turn_text_within(ending.error, TURN_ERROR_BYTES_MAX), "retryAt",
                  ending.retry_at ? planlatch_time_encode(ending.retry_at) : NULL, "quiet",
                  ending.is_sequel && !turn_is_failure(ending.outcome) ? json_true() : NULL);
    struct planlatch_text command = summary_of_plain(ending.left_running);
    json_decref(turn->activity);
    turn->activity =
        command.length ? json_pack("s+%", "Still running: ", command.data, command.length) : NULL;
    json_decref(turn->ending);
    turn->ending = json_pack("{ss so sb sO*}", "kind", kind_name(KIND_TURN), "ask", ask, "keep",
                             true, "notice", turn->activity);
    track_turn(session); /* its start may not have been heard of */
    bool has_prompt = session->submitted || json_object_get(session->origin, "prompt");
    tracker_end_turn(turn->tracker, has_prompt ? TRACKER_WHOLE : TRACKER_UNPROMPTED);
}

static void show_reply_failure(struct session *session) {
    json_auto_t *error = TAKE(session->turn.reply_failure);
    if (error && session->turn.ending)
        ask_new(session, json_pack("{ss sO sb}", "outcome", turn_outcome_names[TURN_FAILED],
                                   "error", error, "quiet", false));
}

void turn_leave(struct session *session, enum turn_outcome outcome) {
    struct session_turn *turn = &session->turn;
    tracker_end_turn(turn->tracker, TRACKER_NO_ITEM);
    json_object_clear(turn->calls);
    turn->id[0] = '\0';
    turn->is_stopping = turn->was_refused = false;
    turn->outcome = outcome;
    show_reply_failure(session);
}

void session_end_turn(struct session *session, struct turn_ending ending) {
    struct session_turn *turn = &session->turn;
    if (session->state == SESSION_IDLE)
        return;
    bool was_seen = ending.outcome == TURN_STOPPED && !turn->is_stopping && !turn->was_refused;
    if (ending.outcome == TURN_FAILED || ending.message.length)
        session_accept_prompt(session);
    /* An agent may end a blocked prompt's turn with a message that quotes it. */
    json_auto_t *message =
        blocked_prompt_removed(ending.message, planlatch_text_of_json(session->submitted));
    ending.message = planlatch_text_of_json(message);
    note_ending(session, ending);
    json_decref(TAKE(turn->reply_failure));
    turn_leave(session, ending.outcome);
    const json_t *error = json_object_get(ask_of(turn), "error");
    session_enter(session, SESSION_IDLE, error ? error : message);
    if (!was_seen)
        ask_new(session, json_object());
}

static json_t *words_of_death(const struct session *session) {
    const char *doing = json_string_value(session->turn.activity);
    if (!LIST_EMPTY(&session->waits))
        return json_string("The agent died while it waited for an answer.");
    return json_sprintf("The agent died in mid-turn.%s%s", doing ? " Its last step: " : "",
                        doing ? doing : "");
}

void session_lose_agent(struct session *session, struct planlatch_text message) {
    if (!session)
        return;
    struct session_turn *turn = &session->turn;
    session_reply_failed(session, REASON_SESSION_ENDED);
    if (session->state == SESSION_WORKING) {
        json_auto_t *error = words_of_death(session);
        note_ending(session, (struct turn_ending){TURN_DIED, message,
                                                  .error = planlatch_text_of_json(error)});
        ask_new(session, json_object());
    }
    turn->outlasts_session =
        session->state == SESSION_WORKING || !turn->window || access(turn->window, F_OK) == 0;
}

void session_note_window(struct session *session, pid_t agent) {
    free(session->turn.window);
    session->turn.window = process_window(agent);
}

static void confirm_reply(struct session *session, const char *failure) {
    json_auto_t *reply = TAKE(session->turn.reply);
    reports_confirm(session->socket, fields_peek(reply, "requestId").data, failure);
}

void turn_close(struct session *session) {
    struct session_turn *turn = &session->turn;
    if (turn->reply)
        confirm_reply(session, REASON_SESSION_ENDED);
    /* Nobody has seen the end of a run that a script made. */
    bool leaves_item = turn->asking && (turn->outlasts_session || is_unattended(turn));
    if (leaves_item)
        asking_leave(turn->asking);
    tracker_free(TAKE(turn->tracker), leaves_item ? asking_id(turn->asking) : NULL);
    withdraw(turn);
    json_t *const owned[] = {turn->activity, turn->calls, turn->ending, turn->reply_failure};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        json_decref(owned[i]);
    free(turn->window);
}

json_t *session_reply_text(const struct session *session) {
    return json_object_get(session->turn.reply, "text");
}

void session_reply_arrived(struct session *session) {
    if (!session->turn.reply)
        return;
    session_hold_prompt(session, session_reply_text(session));
    session_accept_prompt(session);
    confirm_reply(session, NULL);
}

void session_reply_failed(struct session *session, const char *why) {
    if (!session->turn.reply)
        return;
    /* A reason may have been cut in the middle of a character. */
    json_auto_t *reason = json_string(why);
    why = reason ? why : "the agent did not take it";
    confirm_reply(session, why);
    json_decref(session->turn.reply_failure);
    session->turn.reply_failure = json_sprintf("Your reply did not arrive: %s", why);
    if (session->state == SESSION_IDLE)
        show_reply_failure(session);
}

void turn_take_request(void *context, const json_t *notification) {
    struct session *session = context;
    struct session_turn *turn = &session->turn;
    struct planlatch_text id = fields_peek(json_object_get(notification, "params"), "turnId");
    bool is_idle = session->state == SESSION_IDLE;
    if (fields_is(notification, "method", "session.reopenRequested")) {
        if (is_idle && turn->ending && !turn->asking)
            ask_quietly(session);
    } else if (fields_is(notification, "method", "session.stopRequested") && !is_idle &&
               turn->adapter && turn->adapter->stop &&
               (!id.data || planlatch_text_is(id, turn->id))) {
        turn->is_stopping = true;
        turn->adapter->stop(session);
    }
}

void turn_add_to_report(const struct session *session, json_t *params) {
    const struct session_turn *turn = &session->turn;
    bool is_idle = session->state == SESSION_IDLE;
    json_object_update_new(
        params, json_pack("{sO* ss* ss* so* so*}", "activity", turn->activity, "turnId",
                          turn->id[0] ? turn->id : NULL, "outcome",
                          is_idle ? turn_outcome_names[turn->outcome] : NULL, "canStop",
                          turn->adapter && turn->adapter->stop ? json_true() : NULL, "canReopen",
                          leaves_items(turn) && turn->ending ? json_true() : NULL));
}
