/* Permission prompts. */
#include "clients/agents/kit/items/call_rest.h"
#include "clients/agents/kit/items/edit_detail.h"
#include "clients/agents/kit/items/tool_detail.h"
#include "dialog.h"
#include "proto/fields.h"
#include "proto/items/summary.h"

static const char *const once[] = {"allow-once", "allow", "proceed_once", NULL};
static const char *const deny[] = {"reject", "cancel", NULL};

static void apply(struct wait *wait) {
    const char *const grant[] = {fields_peek(wait->answer.json, "optionId").data, NULL};
    const json_t *option = dialog_option(wait->request, !wait->answer.accepts ? deny
                                                        : grant[0]            ? grant
                                                                              : once);
    if (option && (wait->answer.accepts || planlatch_text_is_blank(wait->answer.feedback)))
        dialog_reply_new(wait, dialog_pick(option));
    else
        dialog_refuse(wait);
}

/* The person picks among these by their names, as in the editor. */
static json_t *wider_grants(const json_t *request) {
    json_t *grants = json_array();
    size_t i;
    const json_t *option;
    json_array_foreach (json_object_get(request, "options"), i, option)
        if (fields_is(option, "kind", "allow_always"))
            json_array_append_new(grants,
                                  json_pack("{sO* sO*}", "id", json_object_get(option, "optionId"),
                                            "label", json_object_get(option, "name")));
    return grants;
}

/* Where the input is absent or lacks the change: the title and content, as the editor shows them.
 */
static json_t *params_as_shown(const char *tool, const json_t *call) {
    AUTO_BUFFER struct buffer detail = {0};
    bool has_diff = false;
    size_t i;
    const json_t *block;
    json_array_foreach (json_object_get(call, "content"), i, block) {
        bool is_diff = fields_is(block, "type", "diff");
        json_auto_t *text =
            is_diff ? edit_detail_of(fields_peek(block, "path"), "the change",
                                     fields_peek(block, "oldText"), fields_peek(block, "newText"))
                    : json_incref(json_object_get(json_object_get(block, "content"), "text"));
        has_diff |= is_diff;
        buffer_add_string(&detail, is_diff ? "" : "\n\n");
        buffer_add(&detail, planlatch_text_of_json(text));
    }
    struct planlatch_text title = fields_peek(call, "title");
    AUTO_BUFFER struct buffer whole = {0};
    buffer_add(&whole, has_diff ? planlatch_text_of("") : title);
    buffer_add(&whole, buffer_text(&detail));
    json_t *params = tool_detail_params_of_new(tool, has_diff ? "diff" : "text",
                                               planlatch_text_encode(buffer_text(&whole)));
    fields_put_text(params, "summary", summary_of_plain(title));
    return params;
}

static enum tool_view view_of(const json_t *call) {
    if (fields_is(call, "kind", "execute"))
        return TOOL_VIEW_COMMAND;
    if (!fields_is(call, "kind", "edit"))
        return TOOL_VIEW_JSON;
    return json_object_get(json_object_get(call, "rawInput"), "content") ? TOOL_VIEW_WRITE
                                                                         : TOOL_VIEW_EDIT;
}

static bool has_value(const json_t *object, const json_t *value) {
    const char *name;
    const json_t *member;
    json_object_foreach ((json_t *)object, name, member)
        if (json_equal(member, value))
            return true;
    return false;
}

static bool has_diff_of(const json_t *call, const json_t *path) {
    size_t i;
    const json_t *block;
    json_array_foreach (json_object_get(call, "content"), i, block)
        if (fields_is(block, "type", "diff") &&
            (!path || json_equal(json_object_get(block, "path"), path)))
            return true;
    return false;
}

/* An agent may leave a file's text out of the input, since the diff has it. */
static bool shows_input(const json_t *call) {
    const json_t *input = json_object_get(call, "rawInput");
    return json_is_object(input) &&
           (!has_diff_of(call, NULL) || json_object_get(input, "content") ||
            json_object_get(input, "new_string"));
}

/* What a block or a location says that the detail does not, such as a warning. */
static json_t *rest_of_entry(const json_t *call, const json_t *entry) {
    const json_t *input = shows_input(call) ? json_object_get(call, "rawInput") : NULL;
    const json_t *path = json_object_get(entry, "path"), *inner = json_object_get(entry, "content");
    bool shows_path = has_value(input, path) || (!input && path && has_diff_of(call, path));
    bool shows_text = !input || has_value(input, json_object_get(inner, "text"));
    json_auto_t *known =
        json_pack("{sb sb sb s{ss sb} s{sb}}", "path", shows_path, "line", true, "type", true,
                  "content", "type", "text", "text", shows_text, "_meta", "kind", true);
    if (fields_is(entry, "type", "diff"))
        json_object_update_new(known, json_pack("{sb sb}", "oldText", true, "newText", true));
    return call_rest_of(entry, known);
}

static json_t *rest_of_request(const json_t *request) {
    const json_t *call = json_object_get(request, "toolCall");
    /* JetBrains' editors get more titles. */
    json_auto_t *titles = json_pack("{s{sb sb s{sb sb}}}", "air", "version", true, "commandTitle",
                                    true, "permission", "version", true, "title", true);
    json_auto_t *of_request = json_pack("{sb sb sb s{sO}}", "sessionId", true, "options", true,
                                        "toolCall", true, "_meta", "jetbrains", titles);
    json_auto_t *of_call =
        json_pack("{sb sb sb sb sb sb sb sb s{sb s{sb sb} sO}}", "toolCallId", true, "status", true,
                  "kind", true, "name", true, "title", true, "content", true, "locations", true,
                  "rawInput", shows_input(call), "_meta", "toolName", true, "claudeCode",
                  "toolName", true, "parentToolUseId", true, "jetbrains", titles);
    json_t *rest = json_object();
    json_object_update_new(rest, call_rest_of(call, of_call));
    static const char *const lists[] = {"content", "locations"};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        json_auto_t *entries = json_array();
        size_t i;
        const json_t *entry;
        json_array_foreach (json_object_get(call, lists[list]), i, entry)
            json_array_append_new(entries, rest_of_entry(call, entry));
        fields_put_new(rest, lists[list], json_array_size(entries) ? TAKE(entries) : NULL);
    }
    fields_put_new(rest, "request", call_rest_of(request, of_request));
    return rest;
}

void tool_describe(const json_t *request, const json_t *cwd, struct wait_setup *setup) {
    static const struct wait_adapter adapter = {.apply = apply};
    const json_t *call = json_object_get(request, "toolCall");
    const char *tool = conversation_tool_of(call);
    tool = tool ? tool : fields_peek(call, "kind").data;
    setup->title = "The agent asks for a permission in the editor";
    if (!tool || !fields_is(dialog_option(request, once), "kind", "allow_once"))
        return;
    const json_t *input = json_object_get(call, "rawInput");
    setup->adapter = &adapter;
    setup->params = shows_input(call) ? tool_detail_params(tool, view_of(call), input,
                                                           planlatch_text_of_json(cwd))
                                      : params_as_shown(tool, call);
    call_rest_show_new(setup->params, rest_of_request(request));
    fields_put_new(json_object_get(setup->params, "ask"), "options", wider_grants(request));
}
