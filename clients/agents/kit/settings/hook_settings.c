#include "hook_settings.h"

#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

#define SHELL_LINE_START "test -x '"

/* Some agents expand $NAME in their settings before any shell sees it, so a $ ends a quotation. */
static void add_quoted(struct buffer *line, const char *word) {
    buffer_add_string(line, "'");
    for (; *word; word++)
        buffer_add(line, *word == '\''  ? planlatch_text_of("'\\''")
                         : *word == '$' ? planlatch_text_of("$''")
                                        : (struct planlatch_text){word, 1});
    buffer_add_string(line, "'");
}

json_t *hook_settings_shell_hook(const struct installation *installation, json_int_t timeout,
                                 const char *folder, const char *pattern) {
    AUTO_BUFFER struct buffer line = {0};
    buffer_add_string(&line, "test -x ");
    add_quoted(&line, installation->program);
    if (folder) {
        buffer_add_string(&line, " || { rm -f ");
        add_quoted(&line, folder);
        buffer_add_format(&line, "/%s; exit 0; }", pattern);
    } else {
        buffer_add_string(&line, " || exit 0");
    }
    /* With exec, the agent's signals reach planlatch, and planlatch's parent is the agent. */
    buffer_add_string(&line, "; exec ");
    add_quoted(&line, installation->program);
    buffer_add_format(&line, " hook %s", installation->agent);
    if (installation->socket) {
        buffer_add_string(&line, " --socket ");
        add_quoted(&line, installation->socket);
    }
    return json_pack("{ss ss sI}", "type", "command", "command", line.data, "timeout", timeout);
}

void hook_settings_put_new(json_t *hooks, const char *event, const char *matcher, json_t *hook) {
    json_object_set_new(hooks, event, json_pack("[{ss* s[o]}]", "matcher", matcher, "hooks", hook));
}

bool hook_settings_is_ours(const json_t *hook, const char *agent) {
    const char *command = fields_peek(hook, "command").data;
    if (!command)
        return false;
    AUTO_FREE char *call = alloc_format("/planlatch' hook %s", agent);
    if (string_after(command, SHELL_LINE_START))
        return strstr(command, call) != NULL;
    /* A program that rewrites the file may drop `args`. */
    const json_t *args = json_object_get(hook, "args");
    bool is_bare = !args && (command[0] == '/' || !strchr(command, '/')) && !strstr(command, " /");
    return strcmp(basename(command), "planlatch") == 0 &&
           (is_bare ||
            (planlatch_text_is(planlatch_text_of_json(json_array_get(args, 0)), "hook") &&
             planlatch_text_is(planlatch_text_of_json(json_array_get(args, 1)), agent)));
}

/* Leaves the first group that equals `kept`, if any. A group goes if it had only hooks of ours.
 * Gives how many of those there were. */
static size_t remove_ours(json_t *groups, const char *agent, const json_t **kept) {
    size_t found = 0;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        if (json_equal(json_array_get(groups, i), *kept)) {
            *kept = NULL;
            found++;
            continue;
        }
        json_t *hooks = json_object_get(json_array_get(groups, i), "hooks");
        size_t count = json_array_size(hooks);
        for (size_t j = count; j-- > 0;)
            if (hook_settings_is_ours(json_array_get(hooks, j), agent))
                json_array_remove(hooks, j);
        found += count - json_array_size(hooks);
        if (count && !json_array_size(hooks))
            json_array_remove(groups, i--);
    }
    return found;
}

static json_t *first_of_ours(const json_t *groups, const char *agent) {
    size_t i, j;
    json_t *group, *hook;
    json_array_foreach (groups, i, group)
        json_array_foreach (json_object_get(group, "hooks"), j, hook)
            if (hook_settings_is_ours(hook, agent))
                return hook;
    return NULL;
}

bool hook_settings_has_variant(const struct settings_file *file, const char *agent, json_t *variant,
                               const json_t *plain) {
    const json_t *events = json_object_get(file->json, "hooks");
    const char *event, *name;
    json_t *groups, *value;
    json_object_foreach (variant, event, groups) {
        json_t *special = first_of_ours(groups, agent);
        const json_t *usual = first_of_ours(json_object_get(plain, event), agent);
        const json_t *present = first_of_ours(json_object_get(events, event), agent);
        json_object_foreach (special, name, value)
            if (json_equal(value, json_object_get(present, name)) &&
                !json_equal(value, json_object_get(usual, name)))
                return true;
    }
    return false;
}

bool hook_settings_install(struct settings_file *file, const char *agent, json_t *hooks,
                           struct planlatch_error *error) {
    json_t *events = settings_file_member(file, file->json, "hooks", JSON_OBJECT, error), *ours;
    if (!events)
        return false;
    const char *event;
    json_object_foreach (hooks, event, ours) {
        json_t *groups = settings_file_member(file, events, event, JSON_ARRAY, error);
        if (!groups)
            return false;
        const json_t *missing = json_array_get(ours, 0);
        file->has_our_hooks |= remove_ours(groups, agent, &missing) > 0;
        if (missing)
            json_array_extend(groups, ours);
    }
    return true;
}

void hook_settings_remove(struct settings_file *file, const char *agent) {
    json_auto_t *events = json_copy(json_object_get(file->json, "hooks"));
    const json_t *earlier = json_object_get(file->backup, "hooks");
    const char *event;
    json_t *groups;
    json_object_foreach (events, event, groups) {
        const json_t *kept = NULL;
        if (remove_ours(groups, agent, &kept) && !json_array_size(groups) &&
            !json_is_array(json_object_get(earlier, event)))
            settings_file_put_back(file, "hooks", event);
    }
}
