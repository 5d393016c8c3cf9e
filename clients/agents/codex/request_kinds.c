#include "request_kinds.h"

#include "clients/agents/kit/items/call_rest.h"
#include "clients/agents/kit/items/edit_detail.h"
#include "clients/agents/kit/items/notice.h"
#include "clients/agents/kit/items/questions.h"
#include "clients/agents/kit/items/schema_form.h"
#include "clients/agents/kit/items/tool_detail.h"
#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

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
    json_object_set(known, "reason", json_true());
    json_auto_t *input = rest_of_request_new(request, known);
    json_t *params = tool_detail_params("shell", TOOL_VIEW_COMMAND, input, planlatch_text_of(NULL));
    fields_put_new(json_object_get(params, "ask"), "options", grants_for_command(request));
    notice_add_claim(params, planlatch_text_of_json(member(request, "reason")));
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
    const json_t *changes = json_object_get(
        json_object_get(thread->calls, json_string_value(member(request, "itemId"))), "changes");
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

static json_t *describe_permissions(const struct thread *thread, const json_t *request) {
    json_auto_t *input = rest_of_request_new(
        request, json_pack("{ss sO?}", "environmentId", "local", "cwd", thread->cwd));
    json_t *params =
        tool_detail_params("request_permissions", TOOL_VIEW_JSON, input, planlatch_text_of(NULL));
    fields_put_new(params, "summary", json_string("Wider permissions, for the rest of this turn"));
    fields_put_new(json_object_get(params, "ask"), "options",
                   json_pack("[{ss ss ss}]", "id", "session", "label", "Grant these permissions",
                             "note", "For the rest of this session."));
    return params;
}

static json_t *meta(const json_t *request, const char *name) {
    return json_object_get(member(request, "_meta"), name);
}

/* Codex words its own prompt for an MCP tool as a form with no fields. */
static bool is_for_mcp_tool(const json_t *request) {
    return fields_is(member(request, "_meta"), "codex_approval_kind", "mcp_tool_call") &&
           !json_object_size(json_object_get(member(request, "requestedSchema"), "properties"));
}

static json_t *grants_for_mcp_tool(const json_t *request) {
    json_t *grants = json_array(), *offered = meta(request, "persist");
    for (size_t i = 0; i < json_array_size(offered); i++) {
        struct planlatch_text scope = planlatch_text_of_json(json_array_get(offered, i));
        const char *note = planlatch_text_is(scope, "session")  ? "For the rest of this session."
                           : planlatch_text_is(scope, "always") ? "For good."
                                                                : NULL;
        if (note)
            json_array_append_new(grants, json_pack("{ss ss ss}", "id", scope.data, "label",
                                                    "Allow every call of this tool", "note", note));
    }
    return grants;
}

static json_t *describe_mcp_tool(const struct thread *thread, const json_t *request) {
    (void)thread;
    const char *server = json_string_value(member(request, "serverName"));
    const char *name = json_string_value(meta(request, "tool_name"));
    if (!server || !name)
        return NULL;
    AUTO_FREE char *tool = alloc_format("mcp__%s__%s", server, name);
    json_t *input = meta(request, "tool_params");
    json_auto_t *shown = input && !json_is_null(input) ? json_incref(input) : json_object();
    json_t *params = tool_detail_params(tool, TOOL_VIEW_JSON, shown, planlatch_text_of(NULL));
    if (params)
        fields_put_new(json_object_get(params, "ask"), "options", grants_for_mcp_tool(request));
    return params;
}

/* Other modes need a browser or a device. Codex's other approvals keep their subject in `_meta`. */
static json_t *describe_form(const struct thread *thread, const json_t *request) {
    (void)thread;
    const json_t *params = json_object_get(request, "params");
    if (!fields_is(params, "mode", "form") || meta(request, "codex_approval_kind"))
        return NULL;
    return schema_form_params(fields_peek(params, "serverName"), fields_peek(params, "message"),
                              member(request, "requestedSchema"));
}

static const char *grant_of(const struct wait *wait) {
    return fields_peek(wait->answer.json, "optionId").data;
}

static json_t *answers_for(const struct wait *wait, struct planlatch_error *error) {
    (void)error;
    const json_t *parts = json_object_get(wait->answer.json, "answers");
    json_t *answers = json_object();
    for (size_t i = 0; i < json_array_size(parts); i++)
        json_object_set_new(
            answers, fields_peek(json_array_get(member(wait->request, "questions"), i), "id").data,
            json_pack("{so}", "answers", questions_pieces(json_array_get(parts, i))));
    return json_pack("{so}", "answers", answers);
}

static json_t *decision_for(const struct wait *wait, struct planlatch_error *error) {
    (void)error;
    const char *grant = grant_of(wait);
    return grant ? json_pack("{sO}", "decision", decision_named(wait->request, grant))
                 : json_pack("{ss}", "decision", wait->answer.accepts ? "accept" : "decline");
}

static json_t *permissions_for(const struct wait *wait, struct planlatch_error *error) {
    (void)error;
    json_t *granted =
        wait->answer.accepts ? json_incref(member(wait->request, "permissions")) : NULL;
    return json_pack("{so ss}", "permissions", granted ? granted : json_object(), "scope",
                     grant_of(wait) ? "session" : "turn");
}

static json_t *action_for(const struct wait *wait, struct planlatch_error *error) {
    return schema_form_result(member(wait->request, "requestedSchema"), wait->answer.json, error);
}

static json_t *verdict_for(const struct wait *wait, struct planlatch_error *error) {
    (void)error;
    return json_pack("{ss so*}", "action", wait->answer.accepts ? "accept" : "decline", "_meta",
                     grant_of(wait) ? json_pack("{ss}", "persist", grant_of(wait)) : NULL);
}

static bool has_same_answers(const json_t *output, const json_t *result) {
    return json_equal(json_object_get(output, "answers"), json_object_get(result, "answers"));
}

/* The model is told of the permissions in another spelling. */
static bool grants_any(const json_t *grant) {
    const char *name;
    const json_t *value;
    json_object_foreach (json_object_get(grant, "permissions"), name, value)
        if (!json_is_null(value))
            return true;
    return false;
}

static bool has_same_grant(const json_t *output, const json_t *result) {
    return grants_any(output) == grants_any(result) &&
           json_equal(json_object_get(output, "scope"), json_object_get(result, "scope"));
}

const struct request_kind *request_kind_of(const json_t *request) {
    static const struct {
        const char *method;
        bool (*fits)(const json_t *request);
        struct request_kind kind;
    } kinds[] = {
        {"item/tool/requestUserInput",
         NULL,
         {"Codex asks a question", describe_question, answers_for, has_same_answers}},
        {"item/commandExecution/requestApproval",
         NULL,
         {"Codex asks to run a command", describe_command, decision_for, NULL}},
        {"item/fileChange/requestApproval",
         NULL,
         {"Codex asks to change files", describe_file_change, decision_for, NULL}},
        {"item/permissions/requestApproval",
         NULL,
         {"Codex asks for wider permissions", describe_permissions, permissions_for,
          has_same_grant}},
        {"mcpServer/elicitation/request",
         is_for_mcp_tool,
         {"Codex asks to call an MCP server's tool", describe_mcp_tool, verdict_for, NULL}},
        {"mcpServer/elicitation/request",
         NULL,
         {"An MCP server asks a question", describe_form, action_for, NULL}},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (fields_is(request, "method", kinds[i].method) &&
            (!kinds[i].fits || kinds[i].fits(request)))
            return &kinds[i].kind;
    return NULL;
}

json_t *request_call_id(const struct thread *thread, const json_t *request) {
    if (!is_for_mcp_tool(request))
        return member(request, "itemId");
    json_t *found = NULL, *call;
    size_t count = 0;
    const char *id;
    json_object_foreach (thread->calls, id, call) {
        if (json_equal(json_object_get(call, "server"), member(request, "serverName")) &&
            json_equal(json_object_get(call, "tool"), meta(request, "tool_name")) &&
            json_equal(json_object_get(call, "arguments"), meta(request, "tool_params"))) {
            found = json_object_get(call, "id");
            count++;
        }
    }
    return count == 1 ? found : NULL;
}
