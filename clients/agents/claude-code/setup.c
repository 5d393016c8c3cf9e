#include "setup.h"

#include "clients/agents/kit/settings_file.h"
#include "decision.h"
#include "ledger.h"
#include "proto/fields.h"
#include "settings.h"

#include <string.h>

/* From any copy of planlatch, so that one that has moved is replaced. */
static bool is_our_hook(const json_t *hook) {
    const char *command = fields_peek(hook, "command").data;
    const json_t *args = json_object_get(hook, "args");
    return command && strcmp(basename(command), "planlatch") == 0 &&
           planlatch_text_is(planlatch_text_of_json(json_array_get(args, 0)), "hook") &&
           planlatch_text_is(planlatch_text_of_json(json_array_get(args, 1)), CLAUDE_AGENT);
}

/* Gives how many it took out. A group goes too, if they were all that it had. */
static size_t remove_our_hooks(json_t *groups) {
    size_t removed = 0;
    for (size_t i = json_array_size(groups); i-- > 0;) {
        json_t *hooks = json_object_get(json_array_get(groups, i), "hooks");
        size_t count = json_array_size(hooks);
        for (size_t j = count; j-- > 0;)
            if (is_our_hook(json_array_get(hooks, j)))
                json_array_remove(hooks, j);
        removed += count - json_array_size(hooks);
        if (count && !json_array_size(hooks))
            json_array_remove(groups, i);
    }
    return removed;
}

static bool has_group(const json_t *groups, const json_t *group) {
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (json_equal(json_array_get(groups, i), group))
            return true;
    return false;
}

bool claude_install(const char *folder, const char *socket, struct changes *changes,
                    struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, folder, error))
        return false;
    json_t *hooks = settings_file_member(&file, file.json, "hooks", JSON_OBJECT, error);
    if (!hooks)
        return false;
    json_auto_t *wanted = claude_settings(socket);
    bool had_ours = false;
    const char *event;
    json_t *ours;
    json_object_foreach (json_object_get(wanted, "hooks"), event, ours) {
        json_t *groups = settings_file_member(&file, hooks, event, JSON_ARRAY, error);
        if (!groups)
            return false;
        if (has_group(groups, json_array_get(ours, 0))) {
            had_ours = true;
            continue;
        }
        had_ours |= remove_our_hooks(groups) > 0;
        json_array_extend(groups, ours);
    }
    return settings_file_install(&file, !had_ours, changes, error);
}

bool claude_remove(const char *folder, struct changes *changes, struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, folder, error))
        return false;
    json_t *hooks = json_object_get(file.json, "hooks"), *groups;
    const json_t *earlier = json_object_get(file.backup, "hooks");
    bool had_events = json_object_size(hooks) > 0;
    const char *event;
    void *next;
    json_object_foreach_safe (hooks, next, event, groups)
        if (remove_our_hooks(groups) && !json_array_size(groups) &&
            !json_object_get(earlier, event))
            json_object_del(hooks, event);
    if (had_events && !json_object_size(hooks) && !earlier)
        json_object_del(file.json, "hooks");
    return settings_file_remove(&file, changes, error);
}

bool claude_check(const char *folder, struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, folder, error))
        return false;
    if (fields_is_true(file.json, "disableAllHooks"))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "disableAllHooks is set in %s; remove it", file.path);
    json_auto_t *trial = json_pack("{ss}", "session_id", "doctor");
    AUTO_LEDGER struct ledger ledger = {0};
    if (!ledger_open(&ledger, trial, true, error))
        return false;
    struct ledger_order order;
    bool writable = ledger_feed(&ledger, NULL, (struct ledger_event){.kind = LEDGER_PLAN_DRAFTED},
                                &order, error);
    ledger_remove(&ledger);
    return writable;
}
