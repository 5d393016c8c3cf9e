#include "starting.h"

#include "clients/agents/start/start.h"
#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "items.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define RECENT_ITEMS 100

static json_t *find_choices(struct daemon_client *daemon, struct planlatch_error *error) {
    json_auto_t *running = daemon_client_call_new(daemon, "session.list", NULL, error);
    if (!running)
        return NULL;
    json_auto_t *recent = daemon_client_call_new(
        daemon, "item.list",
        json_pack("{ss sb si}", "state", "all", "turns", true, "limit", RECENT_ITEMS), error);
    json_t *records = json_object_get(running, "sessions");
    json_array_extend(records, json_object_get(recent, "items"));
    return recent ? start_choices(records) : NULL;
}

json_t *api_start_choices(struct daemon_client *daemon, json_t *params,
                          struct planlatch_error *error) {
    (void)params;
    json_t *choices = find_choices(daemon, error), *project;
    size_t i;
    json_array_foreach (json_object_get(choices, "projects"), i, project) {
        AUTO_FREE char *place = word_place(project);
        AUTO_FREE char *folder = safe_line(fields_peek(project, "cwd"));
        json_array_set_new(json_object_get(choices, "projects"), i,
                           json_pack("{sO ss ss}", "cwd", json_object_get(project, "cwd"), "place",
                                     place, "folder", folder));
    }
    return choices;
}

static bool is_offered(const json_t *offers, const char *member, const char *value) {
    for (size_t i = 0; value && i < json_array_size(offers); i++)
        if (fields_is(json_array_get(offers, i), member, value))
            return true;
    return false;
}

/* NULL if it is absent or blank. A NUL would cut it short on its way to the program. */
static const char *read_argument(struct fields *params, const char *name) {
    struct planlatch_text text = fields_text(params, name);
    if (text.length && memchr(text.data, '\0', text.length))
        fields_fail(params, name, "cannot hold a NUL character");
    return planlatch_text_is_blank(text) ? NULL : text.data;
}

/* What start.h gives is not safe text, and the page needs none of it. */
static json_t *started_new(json_t *result) {
    json_auto_t *owned = result;
    return owned ? json_object() : NULL;
}

json_t *api_start(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    struct fields fields = fields_open(params, "", error);
    fields_words(&fields, "prompt");
    struct start_request request = {.socket = daemon->socket,
                                    .agent = read_argument(&fields, "agent"),
                                    .prompt = read_argument(&fields, "prompt"),
                                    .folder = read_argument(&fields, "cwd"),
                                    .worktree = read_argument(&fields, "worktree")};
    json_auto_t *choices = fields.ok ? find_choices(daemon, error) : NULL;
    if (!choices)
        return NULL;
    if (!is_offered(json_object_get(choices, "projects"), "cwd", request.folder))
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "the page starts an agent only in a folder that one has lately run in");
    else if (!is_offered(json_object_get(choices, "agents"), "name", request.agent))
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "no such agent is installed");
    else
        return started_new(start_agent(&request, error));
    return NULL;
}

json_t *api_resume(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    struct fields fields = fields_open(params, "", error);
    const char *prompt = read_argument(&fields, "prompt");
    json_auto_t *record = fields.ok ? api_get_shown(daemon, params, error) : NULL;
    if (!record)
        return NULL;
    if (record_state(record) == PLANLATCH_STATE_PENDING)
        return started_new(start_resume(daemon->socket, record, prompt, error));
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "the turn no longer waits");
    return NULL;
}
