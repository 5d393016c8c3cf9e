#include "registry.h"

#include "clients/base/system/program.h"
#include "clients/base/text/buffer.h"
#include "clients/base/text/typed.h"
#include "proto/support/alloc.h"

#include <string.h>

static bool is_meant(const char *typed, const char *name) {
    AUTO_FREE char *meant = typed_name_as_meant(typed);
    AUTO_FREE char *plain_name = typed_name_as_meant(name);
    return strcmp(meant, plain_name) == 0;
}

const struct agent *agent_named(const char *typed, struct planlatch_error *error) {
    for (const struct agent *const *agent = agents; *agent; agent++)
        if (is_meant(typed, (*agent)->name) ||
            ((*agent)->program && is_meant(typed, (*agent)->program)))
            return *agent;
    AUTO_FREE char *names = agent_names(true);
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "there is no agent \"%s\"; try %s", typed,
                   names);
    return NULL;
}

char *agent_names(bool with_proxies) {
    struct buffer names = {0};
    const char *last = NULL;
    for (const struct agent *const *agent = agents; *agent; agent++) {
        if ((*agent)->run_proxy && !with_proxies)
            continue;
        if (last)
            buffer_add_format(&names, "%s%s", names.length ? ", " : "", last);
        last = (*agent)->name;
    }
    buffer_add_format(&names, " or %s", last);
    return buffer_take(&names);
}

bool agent_is_installed(const struct agent *agent) {
    if (!agent->program)
        return false;
    AUTO_FREE char *folder = agent_folder(agent);
    AUTO_FREE char *program = program_on_path(agent->program);
    return program || access(folder, F_OK) == 0;
}

bool installation_init(struct installation *installation, const struct agent *agent,
                       const char *socket, int route, struct planlatch_error *error) {
    *installation = (struct installation){
        .agent = agent->name, .folder = agent_folder(agent), .socket = socket};
    while (!installation->program)
        installation->program = program_route(route++);
    const char *const paths[] = {installation->program, socket, NULL};
    for (const char *const *path = paths; *path; path++) {
        json_auto_t *as_json = json_string(*path);
        if (!as_json)
            return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                                  "an agent's settings cannot hold a path that is not UTF-8: %s",
                                  *path);
    }
    return true;
}

void installation_deinit(struct installation *installation) {
    free((char *)installation->folder);
    free((char *)installation->program);
}
