#include "process.h"

#include "clients/agents/kit/session/folder.h"
#include "clients/base/system/file.h"
#include "messages.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"

#include <string.h>

extern const struct agent claude_code_agent;

#define MODE_FLAG "--permission-mode"

pid_t claude_process(void) {
    const char *setting = getenv(CLAUDE_VARIABLE);
    pid_t claude = setting ? (pid_t)strtol(setting, NULL, 10) : 0;
    return claude > 0 ? claude : 0;
}

bool claude_is_in_background(void) {
    return getenv("CLAUDE_JOB_DIR") != NULL;
}

bool claude_is_attended(void) {
    const char *attended = getenv("CLAUDE_CODE_SESSION_ATTENDED");
    const char *entry_point = getenv("CLAUDE_CODE_ENTRYPOINT");
    /* `claude --bg` calls itself unattended, but keeps its dialogs up for whoever attaches. */
    if (attended && !claude_is_in_background())
        return strcmp(attended, "1") == 0;
    return !entry_point || strcmp(entry_point, "cli") == 0;
}

bool claude_has_terminal(void) {
    return claude_process() && claude_is_attended() && !getenv(CLAUDE_HOSTED_VARIABLE);
}

time_t claude_last_input(void) {
    return process_last_input(claude_process());
}

static json_t *read_in(const char *folder, const char *name) {
    AUTO_FREE char *path = folder ? alloc_format("%s/%s", folder, name) : NULL;
    return path ? file_read_json(path) : NULL;
}

static char *mode_in_flags(void) {
    AUTO_FREE char **flags = process_arguments(claude_process());
    const char *mode = NULL;
    for (char **flag = flags; flag && *flag && strcmp(*flag, "--") != 0; flag++) {
        if (strcmp(*flag, "--dangerously-skip-permissions") == 0)
            return alloc_format("bypassPermissions");
        if (strcmp(*flag, MODE_FLAG) == 0 && flag[1])
            mode = flag[1];
        else if (strncmp(*flag, MODE_FLAG "=", sizeof MODE_FLAG) == 0)
            mode = *flag + sizeof MODE_FLAG;
    }
    return mode ? alloc_format("%s", mode) : NULL;
}

static char *mode_in_settings_new(json_t *settings) {
    struct planlatch_text mode =
        fields_peek(json_object_get(settings, "permissions"), "defaultMode");
    char *copy = mode.data ? alloc_string(mode) : NULL;
    json_decref(settings);
    return copy;
}

char *claude_starting_mode(void) {
    if (!claude_process())
        return NULL;
    const char *project = getenv("CLAUDE_PROJECT_DIR");
    char *mode = mode_in_flags();
    if (!mode)
        mode = mode_in_settings_new(read_in(project, ".claude/settings.local.json"));
    if (!mode)
        mode = mode_in_settings_new(read_in(project, ".claude/settings.json"));
    AUTO_FREE char *own = agent_folder(&claude_code_agent);
    return mode ? mode : mode_in_settings_new(read_in(own, "settings.json"));
}

char *claude_status_path(void) {
    AUTO_FREE char *folder = agent_folder(&claude_code_agent);
    return claude_process() ? alloc_format("%s/sessions/%d.json", folder, claude_process()) : NULL;
}

enum claude_activity claude_activity(const json_t *status, struct planlatch_text session_id) {
    static const char *const names[] = {NULL, "busy", "waiting", "idle", "shell"};
    if (!planlatch_text_equal(fields_peek(status, "sessionId"), session_id))
        return CLAUDE_UNKNOWN;
    int index = fields_name_index(fields_peek(status, "status"), names, COUNT_OF(names));
    return index > CLAUDE_IDLE ? CLAUDE_IDLE : (enum claude_activity)index;
}

int64_t claude_activity_since(const json_t *status) {
    return fields_peek_integer(status, "statusUpdatedAt");
}

bool claude_has_shell(const json_t *status) {
    return fields_is(status, "status", "shell");
}
