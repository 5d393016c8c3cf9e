#include "grants.h"

#include "clients/agents/kit/items/call_rest.h"
#include "clients/base/text/buffer.h"
#include "proto/fields.h"

#define GRANTS_MAX 8

static const char *scope_of(const json_t *suggestion) {
    static const char *const scopes[][2] = {
        {"session", "For the rest of this session."},
        {"localSettings", "From now on. It is saved in the project's .claude/settings.local.json."},
        {"projectSettings",
         "From now on, for all who use the project. It is saved in its .claude/settings.json."},
        {"userSettings", "From now on, in every project. It is saved in your own settings.json."},
    };
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        if (fields_is(suggestion, "destination", scopes[i][0]))
            return scopes[i][1];
    return NULL;
}

/* As in Claude's settings: Bash(npm run *), or a bare tool for all of its calls. */
static void add_rule(struct buffer *label, const json_t *rule) {
    struct planlatch_text content = fields_peek(rule, "ruleContent");
    buffer_add_string(label, content.length ? "" : "every call of ");
    buffer_add(label, fields_peek(rule, "toolName"));
    if (!content.length)
        return;
    buffer_add_string(label, "(");
    buffer_add(label, content);
    buffer_add_string(label, ")");
}

static void add_folder(struct buffer *label, const json_t *folder) {
    buffer_add(label, planlatch_text_of_json(folder));
}

static void add_list(struct buffer *label, const char *opening, const json_t *list,
                     void (*add)(struct buffer *label, const json_t *entry)) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        buffer_add_string(label, i ? ", " : opening);
        add(label, json_array_get(list, i));
    }
}

/* The suggestion goes back to Claude whole, so a member that the label leaves out would too. */
static bool is_understood(const json_t *suggestion) {
    bool is_known =
        call_rest_is_empty(suggestion, (const char *[]){"type", "destination", "behavior", "rules",
                                                        "directories", "mode", NULL});
    size_t i;
    const json_t *rule;
    json_array_foreach (json_object_get(suggestion, "rules"), i, rule)
        is_known &= call_rest_is_empty(rule, (const char *[]){"toolName", "ruleContent", NULL});
    return is_known && scope_of(suggestion);
}

/* Empty if it is not to be offered. Of the modes, only the one that the dialog offers too. */
static void add_label(struct buffer *label, const json_t *suggestion) {
    if (!is_understood(suggestion))
        return;
    if (fields_is(suggestion, "type", "addRules") && fields_is(suggestion, "behavior", "allow"))
        add_list(label, "Allow ", json_object_get(suggestion, "rules"), add_rule);
    else if (fields_is(suggestion, "type", "addDirectories"))
        add_list(label, "Allow, and treat as part of the project: ",
                 json_object_get(suggestion, "directories"), add_folder);
    else if (fields_is(suggestion, "type", "setMode") &&
             fields_is(suggestion, "mode", "acceptEdits"))
        buffer_add_string(label, "Allow, and switch to acceptEdits mode, in which edits and file "
                                 "commands such as rm run in the project without asking");
}

/* An option's id is its place among the suggestions, from 1. */
json_t *grants_options(const json_t *event) {
    json_t *options = json_array();
    size_t i;
    const json_t *suggestion;
    json_array_foreach (json_object_get(event, "permission_suggestions"), i, suggestion) {
        AUTO_BUFFER struct buffer label = {0};
        add_label(&label, suggestion);
        if (label.length && json_array_size(options) < GRANTS_MAX)
            json_array_append_new(
                options, json_pack("{so ss% ss}", "id", json_sprintf("%zu", i + 1), "label",
                                   label.data, label.length, "note", scope_of(suggestion)));
    }
    return options;
}

json_t *grants_updates(const json_t *event, struct planlatch_text option_id) {
    json_auto_t *options = grants_options(event);
    size_t i;
    const json_t *option;
    json_array_foreach (options, i, option)
        if (planlatch_text_equal(fields_peek(option, "id"), option_id))
            return json_pack("[O]", json_array_get(json_object_get(event, "permission_suggestions"),
                                                   strtoul(option_id.data, NULL, 10) - 1));
    return NULL;
}
