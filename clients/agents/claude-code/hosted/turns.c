#include "turns.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/claude-code/hook.h"
#include "clients/agents/kit/items/json_text.h"
#include "proto/fields.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define STOP_REQUEST_ID MODELS_REQUEST_PREFIX "stop"
#define RETRY_DELAY_MS_MAX 1e10

static void begin(struct relay *relay, const json_t *prompt) {
    json_decref(TAKE(relay->turns.message));
    relay->turns.retry_at = 0;
    session_work(relay->session, prompt);
    session_act(relay->session, ACTIVITY_MODEL);
}

static json_t *random_uuid(void) {
    char hex[31] = "";
    id_fill_random(hex, sizeof hex, NULL);
    return json_sprintf("%.8s-%.4s-4%.3s-8%.3s-%.12s", hex, hex + 8, hex + 12, hex + 15, hex + 18);
}

static void reply(struct session *session, json_t *text) {
    struct relay *relay = session->context;
    struct hosted_turns *turns = &relay->turns;
    json_decref(turns->reply_id);
    turns->reply_id = random_uuid();
    turns->is_ours = turns->is_queued = true;
    stream_insert_new(&relay->proxy.to_agent,
                      json_pack("{ss s{ss sO} sn sO s{ss}}", "type", "user", "message", "role",
                                "user", "content", text, "parent_tool_use_id", "uuid",
                                turns->reply_id, "origin", "kind", "human"));
    begin(relay, text);
}

/* Claude takes back its own open requests. */
static void interrupt(struct relay *relay) {
    relay->turns.has_stopped = true;
    stream_insert_new(&relay->proxy.to_agent,
                      json_pack("{ss ss s{ss}}", "type", "control_request", "request_id",
                                STOP_REQUEST_ID, "request", "subtype", "interrupt"));
}

static void stop(struct session *session) {
    struct relay *relay = session->context;
    json_decref(TAKE(relay->deferred));
    /* An interrupt does nothing to a prompt that Claude has not begun on. */
    relay->turns.stops_next = relay->turns.is_queued;
    interrupt(relay);
}

static void offer(struct relay *relay) {
    static const char no_input[] = "Its input is closed, so it takes no more prompts.";
    static const struct turn_adapter
        with_replies = {.reply = reply, .command_marks = "/", .stop = stop},
        without_replies = {.why_no_reply = "To reply from here, have the host run 'planlatch run "
                                           "--replies'.",
                           .stop = stop},
        of_script = {.why_no_reply = no_input, .is_headless = true},
        of_watched_script = {.why_no_reply = no_input};
    if (relay->turns.has_host && relay->proxy.to_agent.from >= 0)
        session_offer(relay->session, relay->takes_replies ? &with_replies : &without_replies);
    else
        session_offer(relay->session, relay->takes_replies ? &of_watched_script : &of_script);
}

/* It is listed from its first turn on. */
static void open_session(struct relay *relay) {
    session_free(relay->session);
    relay->session =
        session_new(&relay->proxy.loop, relay->socket, CLAUDE_AGENT, NULL, NULL, relay);
}

static void take_init(struct relay *relay, const json_t *frame) {
    struct hosted_turns *turns = &relay->turns;
    struct planlatch_text id = fields_peek(frame, "session_id");
    struct planlatch_text known = fields_peek(relay->session->origin, "sessionId");
    if (!id.length)
        return;
    if (known.data && !planlatch_text_equal(id, known)) /* after /clear */
        open_session(relay);
    fields_put_text(relay->session->origin, "sessionId", id);
    fields_put_text(relay->session->origin, "cwd", fields_peek(frame, "cwd"));
    if (relay->session->state != SESSION_WORKING) {
        begin(relay, json_array_get(turns->prompts, 0));
        json_array_remove(turns->prompts, 0);
    }
    offer(relay);
    if (turns->stops_next)
        interrupt(relay);
    turns->stops_next = false;
}

static void take_retry(struct relay *relay, const json_t *frame) {
    double delay = json_number_value(json_object_get(frame, "retry_delay_ms"));
    relay->turns.retry_at =
        json_text_time(json_object_get(json_object_get(frame, "usage_limit"), "resets_at"));
    session_accept_prompt(relay->session);
    session_retry(relay->session,
                  (struct turn_retry){json_text_count(json_object_get(frame, "attempt")),
                                      json_text_count(json_object_get(frame, "max_retries")),
                                      delay > 0 && delay < RETRY_DELAY_MS_MAX
                                          ? planlatch_time_now() + (int64_t)delay
                                          : 0,
                                      fields_peek(frame, "error")});
}

static void take_background(struct hosted_turns *turns, const json_t *tasks) {
    json_decref(TAKE(turns->background));
    size_t i;
    const json_t *task;
    json_array_foreach (tasks, i, task)
        if (!fields_is_true(task, "ambient"))
            json_keep(&turns->background, json_object_get(task, "description"));
}

static bool names_reply(const struct hosted_turns *turns, const json_t *frame) {
    size_t i;
    const json_t *id;
    json_array_foreach (json_object_get(frame, "user_message_uuids"), i, id)
        if (json_equal(id, turns->reply_id))
            return true;
    return json_equal(json_object_get(frame, "user_message_uuid"), turns->reply_id);
}

/* The frame shows that the prompt has passed the hooks. */
static void accept_prompt(struct relay *relay, const json_t *frame) {
    if (names_reply(&relay->turns, frame))
        session_reply_arrived(relay->session);
    if (!relay->turns.is_queued)
        session_accept_prompt(relay->session);
}

/* A prompt on the command line is in no frame, but the hooks have seen it. */
static void ask_for_prompt(const struct relay *relay) {
    json_auto_t *query =
        json_pack("{sO*}", "session_id", json_object_get(relay->session->origin, "sessionId"));
    json_auto_t *known = claude_ask_session(relay->socket, CLAUDE_ASK_PROMPTS, query);
    session_hold_prompt(relay->session, json_object_get(known, "prompt"));
}

/* The model's, or its tools' results. */
static void take_message(struct relay *relay, const json_t *frame) {
    bool is_own = fields_is(frame, "type", "assistant") &&
                  !fields_peek(frame, "parent_tool_use_id").data &&
                  !json_object_get(frame, "local_command_source");
    if (is_own && !relay->turns.has_host && !relay->turns.has_answered)
        ask_for_prompt(relay);
    relay->turns.has_answered |= is_own;
    if (is_own)
        accept_prompt(relay, frame);
    size_t i;
    const json_t *block;
    json_array_foreach (json_object_get(json_object_get(frame, "message"), "content"), i, block) {
        if (fields_is(block, "type", "tool_use"))
            session_begin_call(relay->session, fields_peek(block, "id").data,
                               fields_peek(block, "name").data, json_object_get(block, "input"));
        else if (fields_is(block, "type", "tool_result"))
            session_end_call(relay->session, fields_peek(block, "tool_use_id").data);
        else if (fields_is(block, "type", "text") && is_own && !json_object_get(frame, "error"))
            json_keep(&relay->turns.message, json_object_get(block, "text"));
    }
}

static void note_prompt(struct hosted_turns *turns, const json_t *frame) {
    json_t *content = json_object_get(json_object_get(frame, "message"), "content"),
           *text = content;
    for (size_t i = json_array_size(content); i-- > 0;)
        if (fields_is(json_array_get(content, i), "type", "text"))
            text = json_object_get(json_array_get(content, i), "text");
    turns->has_host = true;
    if (!json_is_false(json_object_get(frame, "shouldQuery")))
        json_array_append(turns->prompts, json_is_string(text) ? text : json_null());
}

static void release_prompts(struct relay *relay) {
    struct hosted_turns *turns = &relay->turns;
    turns->is_ours = turns->is_queued = false;
    turns->stops_next &= json_array_size(turns->held) > 0;
    size_t i;
    const json_t *line;
    json_array_foreach (turns->held, i, line) {
        json_auto_t *frame = json_text_parse(planlatch_text_of_json(line), NULL);
        note_prompt(turns, frame);
        stream_insert(&relay->proxy.to_agent, planlatch_text_of_json(line));
    }
    json_array_clear(turns->held);
}

static bool has_no_prompt(const json_t *result) {
    const json_t *origin = json_object_get(result, "origin");
    return origin && !fields_is(origin, "kind", "human");
}

static void end(struct relay *relay, const json_t *result) {
    const struct hosted_turns *turns = &relay->turns;
    struct turn_ending ending = {TURN_FINISHED, planlatch_text_of_json(turns->message),
                                 .left_running = planlatch_text_of_json(turns->background),
                                 .is_sequel = has_no_prompt(result)};
    AUTO_BUFFER struct buffer error = {0};
    if (string_after(fields_peek(result, "terminal_reason").data, "aborted_")) {
        ending.outcome = TURN_STOPPED;
    } else if (fields_is_true(result, "is_error")) {
        buffer_add(&error, fields_peek(result, "result"));
        size_t i;
        const json_t *line;
        json_array_foreach (json_object_get(result, "errors"), i, line) {
            buffer_add_string(&error, error.length ? "\n" : "");
            buffer_add(&error, planlatch_text_of_json(line));
        }
        ending.outcome = TURN_FAILED;
        ending.error = error.length ? buffer_text(&error) : fields_peek(result, "subtype");
        ending.retry_at = turns->retry_at;
    } else if (!ending.message.length) {
        ending.message = fields_peek(result, "result");
    }
    session_end_turn(relay->session, ending);
}

static bool take_result(struct relay *relay, const json_t *result) {
    struct hosted_turns *turns = &relay->turns;
    struct session *session = relay->session;
    /* Claude had begun a turn by itself, and the reply waits behind that. */
    if (turns->is_ours && has_no_prompt(result) && !names_reply(turns, result))
        return true;
    bool is_hosts = !turns->is_ours, is_blocked = json_object_get(result, "prompt_ending");
    bool has_turn = !is_blocked && json_text_count(json_object_get(result, "num_turns"));
    turns->is_queued = false;
    if (has_turn)
        accept_prompt(relay, result);
    session_reply_failed(session, is_blocked ? "a hook blocked it"
                                             : "Claude Code ended the turn without naming it");
    if (has_turn || (!is_blocked && fields_is_true(result, "is_error")))
        end(relay, result);
    else
        session_rest(session);
    session_drop_prompt(session);
    /* The others were folded into this turn. */
    size_t queued = (size_t)json_text_count(json_object_get(result, "queued_turn_count"));
    while (json_array_size(turns->prompts) > queued)
        json_array_remove(turns->prompts, 0);
    release_prompts(relay);
    return is_hosts;
}

/* A host's interrupt may cancel all that is queued, and then no result follows. */
static void take_state_of_reply(struct relay *relay, const json_t *frame) {
    if (fields_is(frame, "state", "started")) {
        relay->turns.is_queued = false;
    } else if (relay->turns.is_queued && !fields_is(frame, "state", "queued")) {
        session_reply_failed(relay->session, "Claude Code dropped it before it began");
        session_rest(relay->session);
        session_drop_prompt(relay->session);
        release_prompts(relay);
    }
}

bool hosted_turns_may_hide(const struct relay *relay, struct planlatch_text head) {
    const struct hosted_turns *turns = &relay->turns;
    return turns->is_ours || /* a result frame has its type near its end */
           (turns->reply_id && claude_frame_has(head, json_string_value(turns->reply_id))) ||
           (turns->has_stopped && claude_frame_has(head, "\"" STOP_REQUEST_ID "\""));
}

bool hosted_turns_want(const struct relay *relay, struct planlatch_text line) {
    return relay->init_frame &&
           !claude_frame_has(text_cut(line, HOSTED_TYPE_BYTES), "\"stream_event\"");
}

bool hosted_turns_take_frame(struct relay *relay, const json_t *frame) {
    struct hosted_turns *turns = &relay->turns;
    if (fields_is(frame, "type", "result"))
        return !relay->session->state || take_result(relay, frame);
    if (fields_is(frame, "type", "control_response"))
        return !turns->has_stopped ||
               !fields_is(json_object_get(frame, "response"), "request_id", STOP_REQUEST_ID);
    if (json_equal(json_object_get(frame, "command_uuid"), turns->reply_id)) {
        take_state_of_reply(relay, frame);
        return false;
    }
    const json_t *limit = json_object_get(frame, "rate_limit_info");
    if (fields_is(frame, "type", "assistant") || fields_is(frame, "type", "user"))
        take_message(relay, frame);
    else if (limit)
        turns->retry_at = json_text_limit_lifts_at(limit);
    else if (fields_is(frame, "subtype", "init"))
        take_init(relay, frame);
    else if (fields_is(frame, "subtype", "api_retry"))
        take_retry(relay, frame);
    else if (fields_is(frame, "subtype", "background_tasks_changed"))
        take_background(turns, json_object_get(frame, "tasks"));
    return true;
}

bool hosted_turns_take_from_host(struct relay *relay, const json_t *frame,
                                 struct planlatch_text line) {
    struct hosted_turns *turns = &relay->turns;
    /* The host means its own prompt too. */
    if (fields_is(json_object_get(frame, "request"), "subtype", "interrupt"))
        turns->stops_next |= json_array_size(turns->held) > 0;
    if (!fields_is(frame, "type", "user"))
        return true;
    if (turns->is_ours)
        json_array_append_new(turns->held, json_stringn_nocheck(line.data, line.length));
    else
        note_prompt(turns, frame);
    return !turns->is_ours;
}

void hosted_turns_take_close(struct relay *relay) {
    if (!proxy_host_has_closed(&relay->proxy))
        return;
    release_prompts(relay);
    /* The host has seen the last turn end, and has let Claude go. */
    if (relay->session->state == SESSION_IDLE && LIST_EMPTY(&relay->session->waits))
        open_session(relay);
    offer(relay);
}

void hosted_turns_init(struct relay *relay) {
    relay->turns = (struct hosted_turns){.prompts = json_array(), .held = json_array()};
    open_session(relay);
}

void hosted_turns_end(struct relay *relay) {
    struct hosted_turns *turns = &relay->turns;
    if (!relay->proxy.is_told_to_end)
        session_lose_agent(relay->session, planlatch_text_of_json(turns->message));
    json_t *const owned[] = {turns->prompts, turns->held, turns->reply_id, turns->message,
                             turns->background};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        json_decref(owned[i]);
}
