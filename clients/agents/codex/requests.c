#include "requests.h"

#include "app_server.h"
#include "clients/agents/kit/edit_detail.h"
#include "clients/agents/kit/model_words.h"
#include "clients/agents/kit/questions.h"
#include "clients/agents/kit/tool_detail.h"
#include "clients/base/buffer.h"
#include "proto/fields.h"

#define FOR_SESSION "acceptForSession"
#define WITH_RULE "acceptWithExecpolicyAmendment"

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

static json_t *describe_command(const struct thread *thread, const json_t *request) {
    if (!json_is_string(member(request, "command")))
        return NULL;
    json_auto_t *input = json_pack("{sO}", "command", member(request, "command"));
    static const char *const extras[] = {"cwd", "additionalPermissions", "networkApprovalContext"};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        json_t *extra = member(request, extras[i]);
        if (!json_is_null(extra) && !json_equal(extra, thread->cwd))
            json_object_set(input, extras[i], extra);
    }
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
    if (!json_array_size(changes) || json_is_string(member(request, "grantRoot")))
        return NULL;
    AUTO_BUFFER struct buffer detail = {0};
    for (size_t i = 0; i < json_array_size(changes); i++)
        add_change(&detail, json_array_get(changes, i));
    json_t *params = tool_detail_params_of_new("apply_patch", "diff",
                                               planlatch_text_encode(buffer_text(&detail)));
    json_object_set(params, "summary", json_object_get(json_array_get(changes, 0), "path"));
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

static void reply(const struct wait *wait) {
    const struct thread *thread = wait->session->context;
    websocket_send_new(thread->server, json_pack("{sO so}", "id", wait->key, "result",
                                                 wait->kind == KIND_QUESTION ? answers_for(wait)
                                                                             : decision_for(wait)));
}

static void apply(struct wait *wait) {
    const struct thread *thread = wait->session->context;
    /* A reply carries no words. Sent first, they reach the model together with it. */
    if (!wait->answer.accepts && !planlatch_text_is_blank(wait->answer.feedback)) {
        json_t *params = app_server_input_new(words_of_refusal(wait->kind, wait->answer.feedback));
        json_object_set(params, "expectedTurnId", member(wait->request, "turnId"));
        app_server_call_new(thread, "turn/steer", params);
    } else {
        reply(wait);
    }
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
        json_t *params = kinds[i].describe ? kinds[i].describe(thread, request) : NULL;
        fields_put_text(params, "notice", planlatch_text_of_json(member(request, "reason")));
        session_wait(thread->session, (struct wait_setup){.key = json_object_get(request, "id"),
                                                          .request = request,
                                                          .title = kinds[i].title,
                                                          .params = params,
                                                          .adapter = &adapter});
    }
}

void requests_take_steered(const struct thread *thread) {
    for (const struct wait *wait = LIST_FIRST(&thread->session->waits); wait;
         wait = LIST_NEXT(wait, link))
        if (wait->request && wait->answer.is_given)
            reply(wait);
}

void requests_take_resolved(const struct thread *thread, const json_t *id) {
    struct wait *wait = session_find(thread->session, id);
    if (wait && wait->answer.is_given)
        wait_applied(wait);
    else
        wait_moved_on_new(wait, NULL);
}
