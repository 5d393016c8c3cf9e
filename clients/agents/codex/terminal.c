#include "terminal.h"

#include "clients/agents/kit/session/folder.h"
#include "clients/base/system/file.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"
#include "proto/text.h"

#include <string.h>
#include <sys/stat.h>

/* Linux notes a terminal's input in steps of 8 s. */
#define JUST_TYPED_SECONDS 12

/* Codex lists a command in the background, so the thread that it asked for may open first. */
#define LISTED_WITHIN_SECONDS 2

/* Codex opens its lock before all other files. */
#define LOCK_DESCRIPTOR_MAX 16

extern const struct agent codex_agent;

/* Codex's child has Codex's program and terminal until it has started its own program. */
static bool is_fork(pid_t process, const char *program) {
    struct process_status status = {0};
    process_read_status(process, &status);
    AUTO_FREE char *parents = process_program(status.parent);
    return parents && strcmp(parents, program) == 0;
}

/* 0 for a process that cannot be the one. */
static int fit_of(pid_t process, const char *cwd) {
    AUTO_FREE char *program = process_program(process);
    if (!program || !string_after(basename(program), "codex") || is_fork(process, program))
        return 0;
    time_t last_input = process_last_input(process);
    AUTO_FREE char *folder = process_folder(process);
    bool is_there = last_input && folder && cwd && strcmp(folder, cwd) == 0;
    return 2 * is_there + (last_input > time(NULL) - JUST_TYPED_SECONDS);
}

static void take_pane(const struct terminal *terminal) {
    for (const char *const *name = (const char *[]){"TMUX", "TMUX_PANE", NULL}; *name; name++) {
        AUTO_FREE char *value =
            terminal->count == 1 ? process_variable(terminal->suspects[0], *name) : NULL;
        if (value)
            setenv(*name, value, 1);
        else
            unsetenv(*name);
    }
}

struct search {
    struct terminal *terminal;
    const char *cwd;
    int best_fit;
    pid_t sibling; /* if not 0, only a process with the same folder of settings counts */
};

static bool are_siblings(pid_t one, pid_t other) {
    return processes_share_variable(one, other, codex_agent.folder_variable) &&
           processes_share_variable(one, other, "HOME");
}

static void consider(pid_t process, void *context) {
    struct search *search = context;
    struct terminal *terminal = search->terminal;
    int fit = fit_of(process, search->cwd);
    if (fit && search->sibling && !are_siblings(process, search->sibling))
        return;
    if (fit > search->best_fit) {
        search->best_fit = fit;
        terminal->count = 0;
    }
    if (fit == search->best_fit && terminal->count < TERMINAL_SUSPECTS_MAX)
        terminal->suspects[terminal->count++] = process;
}

static char *file_of(pid_t process, int fd) {
    AUTO_FREE char *link = process_descriptor_path(process, fd);
    return realpath(link, NULL);
}

static char *lock_of(pid_t codex) {
    for (int fd = STDERR_FILENO + 1; fd <= LOCK_DESCRIPTOR_MAX; fd++) {
        AUTO_FREE char *path = file_of(codex, fd);
        if (path && strstr(path, "/codex-arg0") && strcmp(basename(path), ".lock") == 0)
            return TAKE(path);
    }
    return NULL;
}

static char *path_in_folder(const char *name) {
    AUTO_FREE char *folder = agent_folder(&codex_agent);
    return alloc_format("%s/%s", folder, name);
}

/* Zero if there is no such file. */
static struct timespec changed_at(const char *path) {
    struct stat status;
    return path && stat(path, &status) == 0 ? status.st_mtim : (struct timespec){0};
}

void terminal_deinit(struct terminal *terminal) {
    free(terminal->lock);
    free(terminal->opened);
    *terminal = (struct terminal){0};
}

void terminal_set(struct terminal *terminal, pid_t codex) {
    terminal_deinit(terminal);
    *terminal = (struct terminal){{codex}, 1, .lock = lock_of(codex)};
    if (!process_has_terminal(codex, STDIN_FILENO))
        return;
    terminal->opened = path_in_folder("tui-thread-reference-capabilities");
    terminal->opened_at = changed_at(terminal->opened);
}

void terminal_find(struct terminal *terminal, const char *cwd) {
    terminal_deinit(terminal);
    process_each(consider, &(struct search){terminal, cwd, 1, 0});
    if (terminal->count == 1)
        terminal_set(terminal, terminal->suspects[0]);
    take_pane(terminal);
}

bool terminal_has_gone(const struct terminal *terminal, struct wakeups *wakeups) {
    for (size_t i = 0; i < terminal->count; i++)
        if (!wakeups_on_end(wakeups, terminal->suspects[i]))
            return false;
    return terminal->count > 0;
}

bool terminal_was_cut_off(const struct terminal *terminal) {
    return terminal->lock && access(terminal->lock, F_OK) == 0;
}

/* Codex lists the commands that any terminal has run, the newest last. */
static bool has_just_asked_for_thread(const char *path) {
    json_auto_t *commands = file_read_json(path);
    struct planlatch_text newest =
        planlatch_text_of_json(json_array_get(commands, json_array_size(commands) - 1));
    return changed_at(path).tv_sec > time(NULL) - JUST_TYPED_SECONDS &&
           (planlatch_text_is(newest, "clear") || planlatch_text_is(newest, "new") ||
            planlatch_text_is(newest, "fork"));
}

bool terminal_has_moved_on(struct terminal *terminal, struct wakeups *wakeups) {
    struct timespec before = terminal->opened_at;
    if (!before.tv_sec)
        return false;
    wakeups_on_change(wakeups, terminal->opened);
    terminal->opened_at = changed_at(terminal->opened);
    if (terminal->opened_at.tv_sec == before.tv_sec &&
        terminal->opened_at.tv_nsec == before.tv_nsec)
        return false;
    AUTO_FREE char *commands = path_in_folder("slash_command_usage.json");
    struct terminal typed_into = {0};
    if (has_just_asked_for_thread(commands)) {
        process_each(consider, &(struct search){&typed_into, NULL, 1, terminal->suspects[0]});
    } else if (terminal->opened_at.tv_sec > time(NULL) - LISTED_WITHIN_SECONDS) {
        terminal->opened_at = before;
        wakeups_on_change(wakeups, commands);
    }
    return typed_into.count == 1 && typed_into.suspects[0] == terminal->suspects[0];
}
