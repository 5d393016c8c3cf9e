#include "origin.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/known_agents.h"
#include "proto/support/linux_process.h"
#include "proto/text.h"
#include "repository.h"

#include <string.h>

#define PROMPT_BYTES_MAX 8192

static struct known_agent own_agent;

bool origin_is_nested(void) {
    static pid_t judged;
    static bool is_nested;
    struct process_status agent;
    if (judged != own_agent.pid && process_read_status(own_agent.pid, &agent)) {
        judged = own_agent.pid;
        is_nested = agent.parent > 1 && !known_agents_check_person(agent.parent, 0, "", NULL) &&
                    !known_agents_caller_has_gone(agent.parent);
    }
    return is_nested;
}

static void add_host(json_t *params) {
    const char *given = getenv("PLANLATCH_HOST");
    char host[256] = "";
    snprintf(host, sizeof host, "%s", given ? given : "");
    if (!host[0])
        gethostname(host, sizeof host - 1);
    fields_put_text(params, "host", planlatch_text_of(host));
}

static void add_terminal(json_t *params) {
    /* $TMUX is "socket,pid,session". */
    const char *tmux = getenv("TMUX");
    if (!tmux || origin_is_nested())
        return;
    json_t *terminal = json_object();
    fields_put_text(terminal, "tmuxSocket", (struct planlatch_text){tmux, strcspn(tmux, ",")});
    fields_put_text(terminal, "tmuxPane", planlatch_text_of(getenv("TMUX_PANE")));
    fields_put_new(params, "terminal", terminal);
}

void origin_add(json_t *params) {
    AUTO_FREE char *here = getcwd(NULL, 0);
    if (!fields_peek(params, "cwd").data)
        fields_put_text(params, "cwd", planlatch_text_of(here));
    repository_add(params, fields_peek(params, "cwd").data);
    add_host(params);
    add_terminal(params);
}

void origin_add_prompt(json_t *params, struct planlatch_text prompt) {
    if (prompt.length <= PROMPT_BYTES_MAX) {
        fields_put_text(params, "prompt", prompt);
        return;
    }
    AUTO_FREE char *start = alloc_string(text_cut(prompt, PROMPT_BYTES_MAX));
    fields_put_new(params, "prompt", json_sprintf("%s …", start));
}

void origin_set_agent(pid_t agent, const char *variable) {
    own_agent = known_agent_of(agent, variable);
    known_agents_add(&own_agent);
}

void origin_add_agent(json_t *params) {
    fields_put_new(params, "process", known_agent_encode(&own_agent));
}
