#include "requests.h"

#include "app_server.h"
#include "clients/agents/kit/items/call_rest.h"
#include "clients/agents/kit/items/edit_detail.h"
#include "clients/agents/kit/items/json_text.h"
#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/questions.h"
#include "clients/agents/kit/items/tool_detail.h"
#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define FOR_SESSION "acceptForSession"
#define WITH_RULE "acceptWithExecpolicyAmendment"
#define CALL_ID_PREFIX "request "

/* How far an answer has come. It is kept in the wait's request. */
enum stage {
    STAGE_ASKING,
    STAGE_CATCHING_UP, /* until a round trip has brought any news of the dialog's answer */
    STAGE_STEERING,    /* a reply carries no words. Sent first, they reach the model with it */
    STAGE_REPLIED,
};

static json_t *member(const json_t *request, const char *name) {
    return json_object_get(json_object_get(request, "params"), name);
}

/* A secret is not for the inbox, which stores answers. */
static json_t *describe_question(const struct thread *thread, const json_t *request) {
    (void)thread;
    const json_t *questions = member(request, "questions");
    for (size_t i = 0; i < json_array_size(questions); i++)
        if (fields_is_true(json_array_get(questions, i), "isSecret"))
            return NULL;
    return questions_params(questions);
}

/* One of the request's own decisions: that word, or an object with that member. */
static json_t *decision_named(const json_t *request, const char *name) {
    size_t i;
    json_t *decision;
    json_array_foreach (member(request, "availableDecisions"), i, decision)
        if (json_object_get(decision, name) ||
            planlatch_text_is(planlatch_text_of_json(decision), name))
            return decision;
    return NULL;
}

static json_t *grants_for_command(const json_t *request) {
    json_t *grants = json_array();
    if (decision_named(request, FOR_SESSION))
        json_array_append_new(grants, json_pack("{ss ss ss}", "id", FOR_SESSION, "label",
                                                "Allow this command again", "note",
                                                "For the rest of this session."));
    const json_t *words = json_object_get(
        json_object_get(decision_named(request, WITH_RULE), WITH_RULE), "execpolicy_amendment");
    AUTO_BUFFER struct buffer label = {0};
    buffer_add_string(&label, "Allow commands that start with:");
    for (size_t i = 0; i < json_array_size(words); i++) {
        buffer_add_string(&label, " ");
        buffer_add(&label, planlatch_text_of_json(json_array_get(words, i)));
    }
    if (json_array_size(words))
        json_array_append_new(grants, json_pack("{ss ss ss}", "id", WITH_RULE, "label", label.data,
                                                "note", "For good, in every project."));
    return grants;
}

/* Ids, and the grants that may be offered, decide nothing. `more` is taken over. */
static json_t *rest_of_request_new(const json_t *request, json_t *more) {
    json_auto_t *known =
        json_pack("{sb sb sb sb sb sn}", "threadId", true, "turnId", true, "itemId", true,
                  "startedAtMs", true, "approvalId", true, "reason");
    json_object_update_new(known, more);
    return call_rest_of(json_object_get(request, "params"), known);
}

static json_t *describe_command(const struct thread *thread, const json_t *request) {
    if (!json_is_string(member(request, "command")))
        return NULL;
    json_t *known = json_pack(
        "{ss ss sO? sn sn sb sb sb s{sb sb sb sb sb}}", "kind", "command", "environmentId", "local",
        "cwd", thread->cwd, "additionalPermissions", "networkApprovalContext", "availableDecisions",
        true, "proposedExecpolicyAmendment", true, "proposedNetworkPolicyAmendments", true,
        "commandActions", "type", true, "command", true, "name", true, "path", true, "query", true);
    json_auto_t *input = rest_of_request_new(request, known);
    json_t *params = tool_detail_params("shell", TOOL_VIEW_COMMAND, input, planlatch_text_of(NULL));
    fields_put_new(json_object_get(params, "ask"), "options", grants_for_command(request));
    return params;
}

/* An update has a diff. A file that is added or deleted has its whole text there. */
static void add_change(struct buffer *detail, const json_t *change) {
    const json_t *kind = json_object_get(change, "kind");
    struct planlatch_text path = fields_peek(change, "path"), text = fields_peek(change, "diff");
    json_auto_t *whole = NULL;
    if (fields_is(kind, "type", "add"))
        whole = edit_detail_of(path, "a new file", planlatch_text_of(NULL), text);
    else if (fields_is(kind, "type", "delete"))
        whole = edit_detail_of(path, "deletes the file", text, planlatch_text_of(""));
    struct planlatch_text moved = fields_peek(kind, "move_path");
    if (!whole && path.data)
        edit_detail_add_paths(detail, path, moved.data ? moved : path);
    buffer_add(detail, whole ? planlatch_text_of_json(whole) : text);
}

static json_t *describe_file_change(const struct thread *thread, const json_t *request) {
    const json_t *changes =
        json_object_get(thread->file_changes, json_string_value(member(request, "itemId")));
    if (!json_array_size(changes))
        return NULL;
    AUTO_BUFFER struct buffer detail = {0};
    for (size_t i = 0; i < json_array_size(changes); i++)
        add_change(&detail, json_array_get(changes, i));
    json_t *params = tool_detail_params_of_new("apply_patch", "diff",
                                               planlatch_text_encode(buffer_text(&detail)));
    json_object_set(params, "summary", json_object_get(json_array_get(changes, 0), "path"));
    json_auto_t *shown = json_pack("{sb sb s{sb sb}}", "path", true, "diff", true, "kind", "type",
                                   true, "move_path", true);
    json_t *rest = json_object();
    json_object_update_new(rest, rest_of_request_new(request, json_pack("{sn}", "grantRoot")));
    fields_put_new(rest, "changes", call_rest_of(changes, shown));
    call_rest_show_new(params, rest);
    return params;
}

static json_t *answers_for(const struct wait *wait) {
    const json_t *parts = json_object_get(wait->answer.json, "answers");
    json_t *answers = json_object();
    for (size_t i = 0; i < json_array_size(parts); i++)
        json_object_set_new(
            answers, fields_peek(json_array_get(member(wait->request, "questions"), i), "id").data,
            json_pack("{so}", "answers", questions_pieces(json_array_get(parts, i))));
    return json_pack("{so}", "answers", answers);
}

static json_t *decision_for(const struct wait *wait) {
    const char *grant = fields_peek(wait->answer.json, "optionId").data;
    return grant ? json_pack("{sO}", "decision", decision_named(wait->request, grant))
                 : json_pack("{ss}", "decision", wait->answer.accepts ? "accept" : "decline");
}

static enum stage stage_of(const struct wait *wait) {
    return wait && wait->answer.is_given
               ? (enum stage)json_integer_value(json_object_get(wait->request, "stage"))
               : STAGE_ASKING;
}

static void enter(const struct wait *wait, enum stage stage) {
    json_object_set_new(wait->request, "stage", json_integer(stage));
}

static bool has_words(const struct wait *wait) {
    return !wait->answer.accepts && !planlatch_text_is_blank(wait->answer.feedback);
}

/* The call's id names the wait. */
static void call_new(const struct wait *wait, const char *method, json_t *params) {
    const struct thread *thread = wait->session->context;
    AUTO_FREE char *key = json_text_indented(wait->key, 0);
    json_object_set(params, "threadId", member(wait->request, "threadId"));
    websocket_send_new(thread->server,
                       json_pack("{so ss so}", "id", json_sprintf(CALL_ID_PREFIX "%s", key),
                                 "method", method, "params", params));
}

static void apply(struct wait *wait) {
    enter(wait, STAGE_CATCHING_UP);
    call_new(wait, "thread/read", json_object());
}

static void steer(struct wait *wait) {
    json_t *params =
        app_server_message_new(wait, words_of_refusal(wait->kind, wait->answer.feedback));
    json_object_set(params, "expectedTurnId", member(wait->request, "turnId"));
    enter(wait, STAGE_STEERING);
    call_new(wait, "turn/steer", params);
}

static void send_answer(const struct wait *wait) {
    const struct thread *thread = wait->session->context;
    enter(wait, STAGE_REPLIED);
    websocket_send_new(thread->server, json_pack("{sO so}", "id", wait->key, "result",
                                                 wait->kind == KIND_QUESTION ? answers_for(wait)
                                                                             : decision_for(wait)));
}

static const struct {
    const char *method, *title;
    json_t *(*describe)(const struct thread *thread, const json_t *request);
} kinds[] = {
    {"item/tool/requestUserInput", "Codex asks a question", describe_question},
    {"item/commandExecution/requestApproval", "Codex asks to run a command", describe_command},
    {"item/fileChange/requestApproval", "Codex asks to change files", describe_file_change},
    {"item/permissions/requestApproval", "Codex asks for wider permissions", NULL},
    {"mcpServer/elicitation/request", "An MCP server asks a question", NULL},
};

void requests_take(struct thread *thread, const json_t *request) {
    static const struct wait_adapter adapter = {.apply = apply};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!fields_is(request, "method", kinds[i].method))
            continue;
        session_take_reply(thread->session, NULL);
        json_t *params = kinds[i].describe ? kinds[i].describe(thread, request) : NULL;
        session_wait(thread->session, (struct wait_setup){.key = json_object_get(request, "id"),
                                                          .request = request,
                                                          .title = kinds[i].title,
                                                          .params = params,
                                                          .adapter = &adapter});
    }
}

bool requests_take_call_result(const struct thread *thread, const json_t *reply) {
    const char *key_text = string_after(fields_peek(reply, "id").data, CALL_ID_PREFIX);
    if (!key_text)
        return false;
    json_auto_t *key = json_loads(key_text, JSON_DECODE_ANY, NULL);
    struct wait *wait = session_find(thread->session, key);
    enum stage stage = stage_of(wait);
    if (stage == STAGE_CATCHING_UP && has_words(wait))
        steer(wait);
    else if (stage == STAGE_CATCHING_UP || stage == STAGE_STEERING)
        send_answer(wait);
    if (stage == STAGE_STEERING && !json_object_get(reply, "result"))
        wait_fail(wait, "Codex refused the message with your feedback");
    return true;
}

void requests_take_resolved(const struct thread *thread, const json_t *id) {
    struct wait *wait = session_find(thread->session, id);
    if (stage_of(wait) != STAGE_REPLIED)
        wait_moved_on_new(wait, NULL);
}

static bool has_reply_for(const struct wait *wait, const json_t *item_id) {
    return stage_of(wait) == STAGE_REPLIED && json_equal(member(wait->request, "itemId"), item_id);
}

static void settle(struct wait *wait, bool agrees) {
    if (agrees)
        wait_applied(wait);
    else
        wait_moved_on_new(wait, NULL);
}

void requests_take_status(const struct thread *thread, const json_t *item_id, bool was_declined) {
    SESSION_EACH_WAIT (wait, thread->session)
        if (wait->kind == KIND_PERMISSION && has_reply_for(wait, item_id))
            settle(wait, wait->answer.accepts != was_declined);
}

void requests_take_output(const struct thread *thread, const json_t *payload) {
    SESSION_EACH_WAIT (wait, thread->session) {
        if (wait->kind != KIND_QUESTION ||
            !has_reply_for(wait, json_object_get(payload, "call_id")))
            continue;
        json_auto_t *taken = json_text_parse(fields_peek(payload, "output"), NULL);
        json_auto_t *given = answers_for(wait);
        settle(wait,
               json_equal(json_object_get(taken, "answers"), json_object_get(given, "answers")));
    }
}

void requests_take_completed_turn(const struct thread *thread) {
    SESSION_EACH_WAIT (wait, thread->session)
        if (wait->kind == KIND_PERMISSION && stage_of(wait) == STAGE_REPLIED &&
            wait->answer.accepts)
            wait_applied(wait);
}
