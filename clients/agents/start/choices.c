#include "start.h"

#include "clients/agents/registry.h"
#include "clients/base/daemon/record.h"
#include "proto/fields.h"

#include <string.h>

static json_t *installed_agents(void) {
    json_t *list = json_array();
    for (const struct agent *const *agent = agents; *agent; agent++)
        if (agent_is_installed(*agent))
            json_array_append_new(
                list, json_pack("{ss ss}", "name", (*agent)->name, "title", (*agent)->title));
    return list;
}

/* NULL unless the record is local, and names a whole path. */
static const char *folder_of(const json_t *record) {
    struct planlatch_text cwd = fields_peek(record, "cwd");
    bool is_path = cwd.length && cwd.data[0] == '/' && strlen(cwd.data) == cwd.length;
    return is_path && record_is_local(record) ? cwd.data : NULL;
}

static int64_t rank_latest_first(const json_t *record, const void *context) {
    (void)context;
    return -record_created_at(record);
}

static json_t *projects_of(const json_t *records) {
    json_auto_t *sorted = json_copy((json_t *)records);
    records_sort(sorted, rank_latest_first, NULL);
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
    return json_pack("{so so}", "agents", installed_agents(), "projects", projects_of(records));
}

bool start_can_resume(const json_t *record) {
    const char *name = fields_peek(record, "agent").data;
    const struct agent *agent = name ? agent_named(name, NULL) : NULL;
    bool has_gone = json_object_get(record, "goneAt") || turn_outcome_of(record) == TURN_DIED;
    return record_is_turn(record) && has_gone && folder_of(record) && agent &&
           agent->resume_option && fields_peek(record, "sessionId").length;
}
