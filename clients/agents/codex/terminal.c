#include "terminal.h"

#include "proto/support/cleanup.h"
#include "proto/support/linux_process.h"

#include <string.h>

/* Linux notes a terminal's input in steps of 8 s. */
#define JUST_TYPED_SECONDS 12

/* 0 for a process that cannot be the one. */
static int fit_of(pid_t process, const char *cwd) {
    AUTO_FREE char *program = process_program(process);
    if (!program || strncmp(basename(program), "codex", strlen("codex")) != 0)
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
};

static void consider(pid_t process, void *context) {
    struct search *search = context;
    struct terminal *terminal = search->terminal;
    int fit = fit_of(process, search->cwd);
    if (fit > search->best_fit) {
        search->best_fit = fit;
        terminal->count = 0;
    }
    if (fit == search->best_fit && terminal->count < TERMINAL_SUSPECTS_MAX)
        terminal->suspects[terminal->count++] = process;
}

void terminal_find(struct terminal *terminal, const char *cwd) {
    terminal->count = 0;
    process_each(consider, &(struct search){terminal, cwd, 1});
    take_pane(terminal);
}

bool terminal_has_gone(const struct terminal *terminal, struct wakeups *wakeups) {
    for (size_t i = 0; i < terminal->count; i++)
        if (!wakeups_on_end(wakeups, terminal->suspects[i]))
            return false;
    return terminal->count > 0;
}
