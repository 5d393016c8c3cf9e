#include "relay.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/claude-code/hook.h"
#include "clients/agents/claude-code/turns/outcomes.h"
#include "clients/agents/kit/items/json_text.h"
#include "clients/base/system/program.h"
#include "plan.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "turns.h"

#include <string.h>

/* Claude writes `type` first in control_ and command_ frames. True while the head does not rule
 * those out. */
static bool may_be_control_frame(struct planlatch_text head) {
    const char *expected = "{\"type\":\"co";
    for (size_t i = 0; i < head.length && *expected; i++)
        if (head.data[i] != ' ' && head.data[i] != *expected++)
            return false;
    return true;
}

static enum stream_hold decide_from_claude(void *context, struct planlatch_text head,
                                           bool whole_head) {
    const struct relay *relay = context;
    if (relay->deferred)
        return STREAM_HOLD; /* a result frame has its type near its end */
    if (hosted_turns_may_hide(relay, head))
        return STREAM_HOLD;
    if (!whole_head)
        return may_be_control_frame(head) ? STREAM_UNDECIDED : STREAM_PASS;
    bool wanted = claude_frame_has(head, "\"" CLAUDE_PLAN_TOOL "\"") ||
                  (!LIST_EMPTY(&relay->session->waits) &&
                   claude_frame_has(head, "\"control_cancel_request\"")) ||
                  (relay->models.requests && claude_frame_has(head, "\"" MODELS_REQUEST_PREFIX));
    return wanted && claude_frame_has(head, "\"control_") ? STREAM_HOLD : STREAM_PASS;
}

/* For a line that cannot be parsed. False to keep it from the host. */
static bool take_unread_line(struct relay *relay, struct planlatch_text line, const char *reason) {
    static const char id_opening[] = "\"request_id\":";
    struct planlatch_text head = text_cut(line, STREAM_HEAD_BYTES);
    const char *id = memmem(head.data, head.length, id_opening, strlen(id_opening));
    if (!id || !claude_frame_has(head, "\"tool_name\":\"" CLAUDE_PLAN_TOOL "\""))
        return true;
    id += strlen(id_opening);
    json_auto_t *request_id = json_loadb(id, (size_t)(head.data + head.length - id),
                                         JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
    return !hosted_plan_refuse(relay, request_id, reason);
}

static bool on_overlong_line(void *context, struct planlatch_text start) {
    return take_unread_line(context, start, "it is too long");
}

/* False to keep the frame from the host. */
static bool take_held_frame(struct relay *relay, json_t *frame, struct planlatch_text line) {
    const json_t *request = json_object_get(frame, "request");
    if (fields_is(frame, "type", "control_request") &&
        fields_is(request, "subtype", "can_use_tool") &&
        fields_is(request, "tool_name", CLAUDE_PLAN_TOOL))
        return relay->proxy.to_agent.from < 0 || !json_object_get(frame, "request_id") ||
               !hosted_plan_begin(relay, frame, line);

    if (fields_is(frame, "type", "control_cancel_request"))
        return hosted_plan_withdraw(relay, json_object_get(frame, "request_id"), NULL);
    /* A host takes the first result for the end of its prompt, so it gets only the second. */
    if (relay->deferred && fields_is(frame, "type", "result") && hosted_plan_implement(relay))
        return false;
    return hosted_turns_take_frame(relay, frame) &&
           !(fields_is(frame, "type", "control_response") &&
             models_take_reply(&relay->models, &relay->proxy.to_agent,
                               json_object_get(frame, "response")));
}

/* Init frames, and the status frames of a change of mode. */
static void follow_mode(struct relay *relay, json_t *frame) {
    if (!fields_is(frame, "type", "system") || !fields_peek(frame, "permissionMode").data)
        return;
    if (fields_is(frame, "subtype", "init"))
        json_keep(&relay->init_frame, frame);
    relay->models.planning = fields_is(frame, "permissionMode", "plan");
    models_apply(&relay->models, &relay->proxy.to_agent);
}

static bool note_outcome(void *context, struct planlatch_text line, bool held) {
    (void)held;
    const struct relay *relay = context;
    if (claude_frame_has(line, "\"prompt_submit_outcome\""))
        json_array_append_new(relay->outcomes, json_text_parse(line, NULL));
    return true;
}

static bool on_line_from_claude(void *context, struct planlatch_text line, bool held) {
    struct relay *relay = context;
    note_outcome(relay, line, held);
    hosted_plans_confirm(relay, line);
    bool is_wanted = held || hosted_turns_want(relay, line) ||
                     claude_frame_has(text_cut(line, HOSTED_TYPE_BYTES), "\"system\"");
    json_auto_t *frame = is_wanted ? json_text_parse(line, NULL) : NULL;
    follow_mode(relay, frame);
    if (!held)
        return hosted_turns_take_frame(relay, frame);
    return frame ? take_held_frame(relay, frame, line)
                 : take_unread_line(relay, line, "its request cannot be read");
}

static bool owes_model_switch(const struct models *models) {
    return models->plan_model && models->switched != models->planning;
}

static enum stream_hold decide_from_host(void *context, struct planlatch_text head,
                                         bool whole_head) {
    (void)head, (void)whole_head;
    const struct relay *relay = context;
    /* A reply must not land behind a prompt of which only the start has been seen. */
    return relay->takes_replies || owes_model_switch(&relay->models) ? STREAM_HOLD : STREAM_PASS;
}

static bool on_line_from_host(void *context, struct planlatch_text line, bool held) {
    struct relay *relay = context;
    bool wanted =
        held || claude_frame_has(text_cut(line, STREAM_HEAD_BYTES), "\"user\"") ||
        (!LIST_EMPTY(&relay->session->waits) && claude_frame_has(line, "\"control_response\"")) ||
        (relay->models.plan_model && claude_frame_has(line, "\"set_model\""));
    json_auto_t *frame = wanted ? json_text_parse(line, NULL) : NULL;
    const json_t *request = json_object_get(frame, "request");
    const json_t *response = json_object_get(frame, "response");

    /* After the host's own set-up, and ahead of its first prompt. */
    if (held && fields_is(frame, "type", "user"))
        models_apply(&relay->models, &relay->proxy.to_agent);
    if (fields_is(request, "subtype", "set_model")) {
        models_set_session(&relay->models, fields_peek(request, "model"));
        relay->models.switched = false;
    }
    hosted_plan_withdraw(relay, json_object_get(response, "request_id"),
                         json_object_get(response, "response"));
    return hosted_turns_take_from_host(relay, frame, line);
}

static void on_end_from_host(void *context) {
    hosted_turns_take_close(context);
}

/* Notes, exit_only and deferring need hooks, which the host's settings need not have. A plugin that
 * is named in the environment adds them, and leaves the command line as it is. */
static void prepare_environment(void *context) {
    static const char variable[] = "CLAUDE_CODE_PLUGIN_DIRS";
    const struct relay *relay = context;
    /* With no frames to read, it is the hooks that report the session. */
    if (!relay->has_no_frames)
        setenv(CLAUDE_HOSTED_VARIABLE, "1", 1);
    else if (relay->takes_replies)
        setenv("PLANLATCH_TURNS", "1", 1);
    if (relay->socket)
        setenv("PLANLATCH_SOCKET", relay->socket, 1);
    AUTO_FREE char *plugin = program_data_path("claude-code");
    const char *others = getenv(variable);
    AUTO_FREE char *folders =
        alloc_format("%s%s%s", others ? others : "", others ? ":" : "", plugin);
    if (access(plugin, R_OK) == 0)
        setenv(variable, folders, 1);
}

static void report_outcomes(const struct relay *relay) {
    size_t i;
    const json_t *frame;
    json_array_foreach (relay->outcomes, i, frame) {
        /* A reason may quote the prompt, which only the hooks have seen. */
        json_auto_t *query = json_pack("{sO*}", "session_id", json_object_get(frame, "session_id"));
        json_auto_t *known = claude_ask_session(relay->socket, CLAUDE_ASK_PROMPTS, query);
        json_auto_t *report = claude_outcome_report(frame, NULL, json_object_get(known, "prompts"));
        if (report)
            reports_prompt_outcome(relay->socket, report);
    }
    json_array_clear(relay->outcomes);
}

static void before_wait(void *context) {
    struct relay *relay = context;
    report_outcomes(relay);
    /* With its input closed, Claude gives a plan up, and could hear neither answer nor prompt. */
    if (relay->proxy.to_agent.from < 0)
        hosted_plans_withdraw(relay);
}

static void finish(void *context) {
    struct relay *relay = context;
    hosted_turns_end(relay);
    SESSION_EACH_WAIT (wait, relay->session)
        wait_unconfirmed(wait);
    session_free(relay->session);
    models_deinit(&relay->models);
    json_decref(relay->init_frame);
    json_decref(relay->outcomes);
}

void relay_init(struct relay *relay) {
    static const struct proxy_adapter adapter = {prepare_environment, before_wait, finish};
    relay->proxy = (struct proxy){
        .adapter = &adapter,
        .context = relay,
        .is_required = !relay->asks_host,
        .to_agent.owner = {relay, decide_from_host, on_line_from_host, NULL, on_end_from_host},
        .to_host.owner = {relay, decide_from_claude, on_line_from_claude, on_overlong_line, NULL},
    };
    relay->outcomes = json_array();
    hosted_turns_init(relay);
}

static bool prints_no_frames(char **command) {
    bool prints = false;
    for (; *command; command++) {
        if (strcmp(*command, "stream-json") == 0 ||
            strcmp(*command, "--output-format=stream-json") == 0)
            return false;
        prints |= strcmp(*command, "-p") == 0 || strcmp(*command, "--print") == 0;
    }
    return prints;
}

int claude_run(const char *socket, struct run_options options, char **command) {
    struct relay relay = {.socket = socket,
                          .asks_host = options.asks_host,
                          .takes_replies = options.takes_replies,
                          .has_no_frames = prints_no_frames(command),
                          .models = models_of(options.plan_model, command)};
    relay_init(&relay);
    return proxy_run(&relay.proxy, command);
}

int claude_tap(const char *socket) {
    struct relay relay = {.socket = socket};
    relay_init(&relay);
    relay.proxy.to_host.owner = (struct stream_owner){.context = &relay, .line = note_outcome};
    return proxy_tap(&relay.proxy);
}
