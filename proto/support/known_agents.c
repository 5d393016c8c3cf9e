#include "known_agents.h"

#include "alloc.h"
#include "linux_process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <planlatch/paths.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#define VARIABLE_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define ANCESTORS_MAX 1024

struct agent_list {
    struct known_agent *agents;
    size_t count;
};

static void agent_list_deinit(struct agent_list *list) {
    free(list->agents);
}

struct known_agent known_agent_of(pid_t pid, const char *variable) {
    struct process_status status;
    if (!process_read_status(pid, &status))
        return (struct known_agent){0};
    struct known_agent agent = {.pid = pid, .start_time = status.start_time};
    snprintf(agent.variable, sizeof agent.variable, "%s", variable ? variable : "");
    return agent;
}

json_t *known_agent_encode(const struct known_agent *agent) {
    if (!agent->pid)
        return NULL;
    return json_pack("{si sI ss*}", "pid", agent->pid, "startTime", (json_int_t)agent->start_time,
                     "variable", *agent->variable ? agent->variable : NULL);
}

struct known_agent known_agent_decode(struct fields *params) {
    struct known_agent agent = {0};
    if (!fields_get(params, "process"))
        return agent;
    struct fields process = fields_open_member(params, "process");
    fields_require(&process, "pid");
    fields_require(&process, "startTime");
    agent.pid = (pid_t)fields_integer(&process, "pid", 1, INT32_MAX);
    agent.start_time = fields_integer(&process, "startTime", 0, INT64_MAX);
    struct planlatch_text variable = fields_text(&process, "variable");
    if (variable.length > AGENT_VARIABLE_MAX ||
        (variable.length && strspn(variable.data, VARIABLE_LETTERS) != variable.length))
        fields_fail(&process, "variable", "must be up to 64 capital letters, digits and _");
    else if (variable.length)
        memcpy(agent.variable, variable.data, variable.length);
    return agent;
}

static char *agents_folder(void) {
    AUTO_FREE char *runtime = planlatch_runtime_dir(NULL);
    return runtime ? alloc_format("%s/running-agents", runtime) : NULL;
}

/* A container may share the folder, and has pids of its own. */
static char *path_of(const char *folder, const struct known_agent *agent) {
    return alloc_format("%s/%" PRIu64 "-%d-%" PRId64 "-%s", folder, process_namespace(), agent->pid,
                        agent->start_time, agent->variable);
}

/* Some may have ended. */
static struct agent_list read_agents(const char *folder) {
    struct agent_list list = {0};
    DIR *entries = folder ? opendir(folder) : NULL;
    if (!entries)
        return list;
    uint64_t own_namespace = process_namespace();
    for (struct dirent *entry; (entry = readdir(entries));) {
        char *at = entry->d_name;
        if (strtoull(at, &at, 10) != own_namespace || *at != '-')
            continue;
        struct known_agent agent = {.pid = (pid_t)strtol(at + 1, &at, 10)};
        agent.start_time = *at == '-' ? strtoll(at + 1, &at, 10) : 0;
        if (*at != '-')
            continue;
        snprintf(agent.variable, sizeof agent.variable, "%.*s", AGENT_VARIABLE_MAX, at + 1);
        list.agents = alloc_check(reallocarray(list.agents, list.count + 1, sizeof agent));
        list.agents[list.count++] = agent;
    }
    closedir(entries);
    return list;
}

static bool is_agent(const struct process_status *process, const struct known_agent *agent) {
    return process->pid == agent->pid && process->start_time == agent->start_time;
}

static bool is_running(const struct known_agent *agent, struct process_status *status) {
    return process_read_status(agent->pid, status) && is_agent(status, agent);
}

static bool is_named(const struct process_status *process, const char *const *names) {
    for (; *names; names++)
        if (strcmp(process->name, *names) == 0)
            return true;
    return false;
}

/* Whether people log in or get terminals through it. */
static bool serves_people(const struct process_status *process) {
    return process->pid == 1 ||
           is_named(process, (const char *[]){"systemd", "init", "login", "sshd", "sshd-session",
                                              "mosh-server", "tmux: server", "screen", "SCREEN",
                                              "zellij", NULL});
}

/* A shell with job control is the one kind that Ctrl+Z must not stop. */
static bool is_interactive_shell(const struct process_status *process) {
    return process->ignores_suspend &&
           is_named(process, (const char *[]){"sh", "dash", "ash", "bash", "zsh", "fish", "ksh",
                                              "mksh", "csh", "tcsh", "nu", NULL});
}

static void forget_ended(const char *folder) {
    CLEANUP(agent_list_deinit) struct agent_list list = read_agents(folder);
    for (size_t i = 0; i < list.count; i++) {
        if (is_running(&list.agents[i], &(struct process_status){0}))
            continue;
        AUTO_FREE char *path = path_of(folder, &list.agents[i]);
        unlink(path);
    }
}

void known_agents_add(const struct known_agent *agent) {
    AUTO_FREE char *folder = agent->pid ? agents_folder() : NULL;
    AUTO_FREE char *path = folder ? path_of(folder, agent) : NULL;
    struct process_status status;
    if (!path || access(path, F_OK) == 0 || !is_running(agent, &status) || serves_people(&status) ||
        is_interactive_shell(&status) || !planlatch_make_dirs(folder, NULL))
        return;
    forget_ended(folder);
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static bool is_at_or_above(pid_t ancestor, pid_t pid) {
    struct process_status status;
    for (int depth = 0; pid != ancestor; pid = status.parent)
        if (++depth > ANCESTORS_MAX || !process_read_status(pid, &status))
            return false;
    return true;
}

/* A person inherits the agent's variable too, from a tmux server or an editor that the agent
 * started. But the person then has another terminal than the agent's. */
static bool was_left_by(const struct process_status *orphan, const struct known_agent *agent) {
    AUTO_FREE char *value =
        *agent->variable ? process_variable(orphan->pid, agent->variable) : NULL;
    struct process_status status;
    if (!value || !is_running(agent, &status) || orphan->start_time < agent->start_time ||
        (orphan->terminal && orphan->terminal != status.terminal))
        return false;
    static const char *const of_terminal[] = {"TMUX", "TMUX_PANE", "STY", "ZELLIJ", "TERM_PROGRAM"};
    for (size_t i = 0; i < COUNT_OF(of_terminal); i++)
        if (!processes_share_variable(orphan->pid, agent->pid, of_terminal[i]))
            return false;
    return strtol(value, NULL, 10) == agent->pid ||
           !processes_share_variable(orphan->pid, agent->pid, agent->variable);
}

/* The agent that `process` is, or that left it in the background; 0 for none. */
static pid_t match(const struct agent_list *list, const struct process_status *process,
                   bool is_orphan, pid_t daemon) {
    for (const struct known_agent *agent = list->agents; agent < list->agents + list->count;
         agent++)
        if ((is_agent(process, agent) || (is_orphan && was_left_by(process, agent))) &&
            !is_at_or_above(agent->pid, daemon))
            return agent->pid;
    return 0;
}

static pid_t agent_above(const struct agent_list *list, pid_t caller, pid_t daemon) {
    struct process_status process, parent;
    if (!process_read_status(caller, &process))
        return 0;
    for (int depth = 0; depth < ANCESTORS_MAX && !serves_people(&process); depth++) {
        bool has_parent = process_read_status(process.parent, &parent);
        /* A process starts in its parent's session, and leaves that only to lead its own. */
        bool is_orphan =
            process.session != process.pid && (!has_parent || parent.session != process.session);
        pid_t agent = match(list, &process, is_orphan, daemon);
        if (agent)
            return agent;
        if (!(is_orphan && process_read_status(process.session, &parent)) && !has_parent)
            break;
        process = parent;
    }
    return 0;
}

bool known_agents_caller_has_gone(pid_t caller) {
    return caller > 0 && kill(caller, 0) < 0 && errno == ESRCH;
}

static bool has_any_running(const struct agent_list *list, pid_t daemon) {
    for (size_t i = 0; i < list->count; i++)
        if (is_running(&list->agents[i], &(struct process_status){0}) &&
            !is_at_or_above(list->agents[i].pid, daemon))
            return true;
    return false;
}

bool known_agents_check_person(pid_t caller, pid_t daemon, const char *act,
                               struct planlatch_error *error) {
    AUTO_FREE char *folder = agents_folder();
    CLEANUP(agent_list_deinit) struct agent_list list = read_agents(folder);
    if (!list.count)
        return true;
    pid_t agent = agent_above(&list, caller, daemon);
    if (agent)
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                              "an agent cannot %s, and this runs inside one (process %d). That is "
                              "for the person to do, in a terminal of their own",
                              act, agent);
    if (known_agents_caller_has_gone(caller) && has_any_running(&list, daemon))
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                              "an agent cannot %s, and the process that made this connection has "
                              "ended, so it may have been an agent's. Connect again",
                              act);
    return true;
}
