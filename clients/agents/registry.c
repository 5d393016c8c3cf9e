#include "registry.h"

#include "clients/base/buffer.h"
#include "clients/base/program.h"
#include "clients/base/typed.h"
#include "proto/support/alloc.h"

#include <pwd.h>
#include <string.h>

static bool is_meant(const char *typed, const char *name) {
    AUTO_FREE char *meant = typed_name_as_meant(typed);
    AUTO_FREE char *plain_name = typed_name_as_meant(name);
    return strcmp(meant, plain_name) == 0;
}

const struct agent *agent_named(const char *typed, struct planlatch_error *error) {
    for (const struct agent *const *agent = agents; *agent; agent++)
        if (is_meant(typed, (*agent)->name) || is_meant(typed, (*agent)->program))
            return *agent;
    AUTO_FREE char *names = agent_names();
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "there is no agent \"%s\"; try %s", typed,
                   names);
    return NULL;
}

char *agent_names(void) {
    struct buffer names = {0};
    for (const struct agent *const *agent = agents; *agent; agent++) {
        if (agent != agents)
            buffer_add_string(&names, agent[1] ? ", " : " or ");
        buffer_add_string(&names, (*agent)->name);
    }
    return buffer_take(&names);
}

static const char *home_folder(void) {
    const char *home = getenv("HOME");
    if (home)
        return home;
    const struct passwd *user = getpwuid(geteuid());
    return user ? user->pw_dir : "";
}

char *agent_folder(const struct agent *agent) {
    const char *given = getenv(agent->folder_variable);
    if (given && *given)
        return alloc_format("%s", given);
    return alloc_format("%s/%s", home_folder(), agent->folder_in_home);
}

static bool is_on_path(const char *name) {
    for (const char *path = getenv("PATH"); path && *path; path += strspn(path, ":")) {
        int length = (int)strcspn(path, ":");
        AUTO_FREE char *program = alloc_format("%.*s/%s", length, path, name);
        if (access(program, X_OK) == 0)
            return true;
        path += length;
    }
    return false;
}

bool agent_is_installed(const struct agent *agent) {
    AUTO_FREE char *folder = agent_folder(agent);
    return access(folder, F_OK) == 0 || is_on_path(agent->program);
}

static bool check_paths(const char *socket, struct planlatch_error *error) {
    AUTO_FREE char *program = program_path("planlatch");
    for (const char *const *path = (const char *[]){program, socket, NULL}; *path; path++) {
        json_auto_t *as_json = json_string(*path);
        if (!as_json)
            return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                                  "an agent's settings cannot hold a path that is not UTF-8: %s",
                                  *path);
    }
    return true;
}

bool agent_install(const struct agent *agent, const char *socket, struct changes *changes,
                   struct planlatch_error *error) {
    if (!check_paths(socket, error))
        return false;
    AUTO_FREE char *folder = agent_folder(agent);
    return agent->install(folder, socket, changes, error);
}

json_t *agent_settings(const struct agent *agent, const char *socket,
                       struct planlatch_error *error) {
    if (!agent->settings) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "%s takes more than settings; run 'planlatch setup %s'", agent->title,
                       agent->name);
        return NULL;
    }
    if (!check_paths(socket, error))
        return NULL;
    return agent->settings(socket);
}
