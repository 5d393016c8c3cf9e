#include "filter.h"

#include "clients/base/text/typed.h"
#include "proto/support/alloc.h"

#include <string.h>

/* A project given as a path, such as ".", means that folder and all below it. */
static void resolve_project(json_t *params) {
    const char *project = json_string_value(json_object_get(params, "project"));
    if (!project || (!strchr(project, '/') && project[strspn(project, ".")]))
        return;
    AUTO_FREE char *path = realpath(project, NULL);
    if (path)
        json_object_set_new(params, "project", json_string(path));
}

bool filter_kind(const struct invocation *invocation, enum kind *kind,
                 struct planlatch_error *error) {
    const char *given = invocation_option(invocation, "kind");
    AUTO_FREE char *name = typed_name_as_meant(given ? given : "all");
    *kind = kind_named(planlatch_text_of(name));
    if (*kind == KIND_ANY && strcmp(name, "all") != 0)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "--kind must be plan, question, permission, turn or all, not \"%s\"",
                              given);
    return true;
}

json_t *filter_params(const struct invocation *invocation, const char *state,
                      struct planlatch_error *error) {
    const char *given = invocation_option(invocation, "state");
    AUTO_FREE char *state_name = typed_name_as_meant(given ? given : state);
    enum kind kind;
    if (!filter_kind(invocation, &kind, error))
        return NULL;
    json_auto_t *params = json_pack("{ss ss*}", "state", state_name, "kind", kind_name(kind));
    if (!invocation_put_option(params, "sessionId", invocation, "session", error) ||
        !invocation_put_option(params, "project", invocation, "project", error) ||
        !invocation_put_option(params, "branch", invocation, "branch", error) ||
        !invocation_put_option(params, "host", invocation, "host", error) ||
        !invocation_put_option(params, "agent", invocation, "agent", error) ||
        !invocation_put_option(params, "search", invocation, "search", error) ||
        !invocation_put_option(params, "cursor", invocation, "cursor", error) ||
        !date_put_option(params, "since", invocation, "since", false, error) ||
        !date_put_option(params, "until", invocation, "until", true, error))
        return NULL;
    resolve_project(params);
    return json_incref(params);
}

void filter_default_to_plans(json_t *params, const struct invocation *invocation) {
    if (!invocation_option(invocation, "kind"))
        json_object_set_new(params, "kind", json_string(kind_name(KIND_PLAN)));
}
