#include "start.h"

#include "clients/agents/registry.h"
#include "clients/base/daemon/person.h"
#include "clients/base/system/program.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

static void add_option(const char ***at, char **joined, const char *option, const char *value) {
    if (!value)
        return;
    if (option[strlen(option) - 1] == '=') {
        *(*at)++ = *joined = alloc_format("%s%s", option, value);
        return;
    }
    *(*at)++ = option;
    *(*at)++ = value;
}

static json_t *launch(const struct start_request *request, const char *session,
                      struct planlatch_error *error) {
    const struct agent *agent = agent_named(request->agent, error);
    if (!agent || !person_check(request->socket, "start an agent", error))
        return NULL;
    if (!agent->program || request->worktree) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "that cannot be started from here");
        return NULL;
    }
    const char *argv[12] = {"tmux",          "new-window", "-d",          "-c",
                            request->folder, "env",        agent->program};
    const char **at = argv + 7;
    AUTO_FREE char *resuming = NULL;
    AUTO_FREE char *prompting = NULL;
    add_option(&at, &resuming, agent->resume_option, session);
    add_option(&at, &prompting, agent->prompt_option, request->prompt);
    if (program_run(argv, true))
        return json_pack("{ss ss s{}}", "agent", agent->name, "cwd", request->folder, "terminal");
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                   "no tmux server is running; start one with 'tmux'");
    return NULL;
}

json_t *start_agent(const struct start_request *request, struct planlatch_error *error) {
    return launch(request, NULL, error);
}

json_t *start_resume(const char *socket, const json_t *record, const char *prompt,
                     struct planlatch_error *error) {
    if (!start_can_resume(record)) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "that session cannot be resumed");
        return NULL;
    }
    struct start_request request = {socket, fields_peek(record, "agent").data, prompt,
                                    fields_peek(record, "cwd").data, NULL};
    return launch(&request, fields_peek(record, "sessionId").data, error);
}
