#include "choices.h"

#include "clients/agents/registry.h"
#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/text.h"

#include <ctype.h>
#include <string.h>

#define ID_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

/* NULL unless the record is local, and has such a text with no NUL in it. */
static const char *local_string(const json_t *record, const char *name) {
    struct planlatch_text text = fields_peek(record, name);
    return text.length && strlen(text.data) == text.length && record_is_local(record) ? text.data
                                                                                      : NULL;
}

static const char *folder_of(const json_t *record) {
    const char *cwd = local_string(record, "cwd");
    return cwd && cwd[0] == '/' ? cwd : NULL;
}

static const struct agent *agent_of(const json_t *record) {
    const char *name = local_string(record, "agent");
    return name ? agent_named(name, NULL) : NULL;
}

/* A service's environment may hide an agent that the records show. */
static bool is_offered(const struct agent *agent, const json_t *records) {
    bool is_here = agent_is_installed(agent);
    for (size_t i = 0; !is_here && i < json_array_size(records); i++)
        is_here = fields_is(json_array_get(records, i), "agent", agent->name) &&
                  record_is_local(json_array_get(records, i));
    return is_here && agent->prompt_option;
}

static json_t *agents_of(const json_t *records) {
    json_t *list = json_array();
    for (const struct agent *const *agent = agents; *agent; agent++)
        if (is_offered(*agent, records))
            json_array_append_new(
                list, json_pack("{ss ss}", "name", (*agent)->name, "title", (*agent)->title));
    return list;
}

static int64_t rank_latest_first(const json_t *record, const void *context) {
    (void)context;
    return -record_created_at(record);
}

json_t *choices_latest_first(const json_t *records) {
    json_t *sorted = json_array();
    json_array_extend(sorted, (json_t *)records);
    records_sort(sorted, rank_latest_first, NULL);
    return sorted;
}

static json_t *projects_of(const json_t *records) {
    json_auto_t *sorted = choices_latest_first(records);
    json_auto_t *seen = json_object();
    json_t *projects = json_array();
    for (size_t i = 0; i < json_array_size(sorted); i++) {
        const json_t *record = json_array_get(sorted, i);
        const char *folder = folder_of(record);
        if (!folder || json_object_get(seen, folder))
            continue;
        json_object_set_new(seen, folder, json_true());
        json_array_append_new(projects, json_pack("{ss sO* sO*}", "cwd", folder, "repo",
                                                  json_object_get(record, "repo"), "branch",
                                                  json_object_get(record, "branch")));
    }
    return projects;
}

json_t *start_choices(const json_t *records) {
    return json_pack("{so so}", "agents", agents_of(records), "projects", projects_of(records));
}

const char *choices_session_of(const json_t *record) {
    const char *id = local_string(record, "sessionId"), *resumed = string_after(id, RESUMING_MARK);
    id = resumed ? resumed : id;
    /* An agent would take more than this for an option, or for the path of a transcript. */
    return id && isalnum((unsigned char)id[0]) && !id[strspn(id, ID_LETTERS)] ? id : NULL;
}

static const char *why_no_resume(const json_t *record) {
    const struct agent *agent = agent_of(record);
    if (!record_is_turn(record))
        return "it is not a turn";
    if (!record_is_local(record))
        return "it ran in a sandbox or on another machine";
    if (!json_object_get(record, "goneAt") && turn_outcome_of(record) != TURN_DIED)
        return "its agent is still running";
    if (!agent || !agent->resume_option)
        return "planlatch does not know how to start its agent";
    return folder_of(record) && choices_session_of(record) ? NULL
                                                           : "it names no folder or no session";
}

bool choices_check_resume(const json_t *record, struct planlatch_error *error) {
    const char *why = why_no_resume(record);
    return !why ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "that cannot be resumed: %s", why);
}

bool start_can_resume(const json_t *record) {
    return !why_no_resume(record);
}
