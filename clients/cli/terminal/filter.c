#include "filter.h"

#include "clients/base/typed.h"
#include "date.h"
#include "proto/support/alloc.h"
#include "query.h"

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

json_t *filter_params(const struct invocation *invocation, const char *state,
                      struct planlatch_error *error) {
    const char *given = invocation_option(invocation, "state");
    AUTO_FREE char *state_name = typed_name_as_meant(given ? given : state);
    json_auto_t *params = json_pack("{ss}", "state", state_name);
    if (!query_put_option(params, "sessionId", invocation, "session", error) ||
        !query_put_option(params, "project", invocation, "project", error) ||
        !query_put_option(params, "agent", invocation, "agent", error) ||
        !query_put_option(params, "search", invocation, "search", error) ||
        !query_put_option(params, "cursor", invocation, "cursor", error) ||
        !date_put_option(params, "since", invocation, "since", false, error) ||
        !date_put_option(params, "until", invocation, "until", true, error))
        return NULL;
    resolve_project(params);
    return json_incref(params);
}
