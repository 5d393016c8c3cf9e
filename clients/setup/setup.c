#include "setup.h"
#include "clients/agents/kit/wiring.h"
#include "clients/base/complain.h"
#include "clients/base/typed.h"
#include "clients/view/output.h"
#include "service.h"

#include <string.h>

static bool is_named(const struct wiring *wiring, const char *typed) {
    AUTO_FREE char *meant = typed_name_as_meant(typed);
    AUTO_FREE char *name = typed_name_as_meant(wiring->name);
    return strcmp(meant, name) == 0 || strcmp(meant, wiring->program) == 0;
}

static bool is_wanted(const struct wiring *wiring, char **names) {
    if (!*names)
        return wiring_agent_is_installed(wiring);
    while (*names && !is_named(wiring, *names))
        names++;
    return *names != NULL;
}

static bool check_names(char **names) {
    for (; *names; names++) {
        const struct wiring *const *wiring = wirings;
        while (*wiring && !is_named(*wiring, *names))
            wiring++;
        if (!*wiring) {
            complain("there is no agent \"%s\"; try claude-code or copilot", *names);
            return false;
        }
    }
    return true;
}

static void print_change(const struct change *change) {
    printf("--- %s\n+++ %s\n", change->before.data ? change->path : "/dev/null",
           change->after.data ? change->path : "/dev/null");
    output_diff(file_text(&change->before), file_text(&change->after), NULL);
}

static bool wire(const struct wiring *wiring, const struct setup_options *options,
                 struct planlatch_error *error) {
    bool remove = options->remove;
    AUTO_FREE char *folder = wiring_folder(wiring);
    AUTO_CHANGES struct changes changes = {0};
    if (!(remove ? wiring->remove(folder, &changes, error)
                 : wiring->install(folder, options->socket, &changes, error)))
        return false;
    if (!changes.count)
        printf("%s: %s\n", wiring->name, remove ? "not connected" : "already connected");

    for (const struct change *change = changes.list; change < changes.list + changes.count;
         change++) {
        if (options->dry_run) {
            if (!change->is_backup)
                print_change(change);
        } else if (!change_apply(change, error)) {
            return false;
        } else if (!change->is_backup || change->after.length) {
            printf("%s: %s %s\n", wiring->name,
                   change->is_backup    ? "kept a backup in"
                   : change->after.data ? "wrote"
                                        : "removed",
                   change->path);
        }
    }
    return true;
}

int setup_run(const struct setup_options *options) {
    if (!check_names(options->agents))
        return EXIT_USAGE;
    bool remove = options->remove;
    bool dry_run = options->dry_run;
    output_start(false);
    setvbuf(stdout, NULL, _IOLBF, 0);

    bool ok = true;
    /* Removing one agent leaves the service to the others. */
    if (!options->no_service && !(remove && *options->agents))
        ok = remove ? service_disable(dry_run) : service_enable(options->socket, dry_run);
    size_t wanted = 0;
    for (const struct wiring *const *wiring = wirings; *wiring; wiring++) {
        if (!is_wanted(*wiring, options->agents))
            continue;
        wanted++;
        struct planlatch_error error;
        if (!wire(*wiring, options, &error)) {
            complain("%s: %s", (*wiring)->name, error.message);
            ok = false;
        }
    }
    if (!remove && !wanted)
        puts("No agent was found. Install Claude Code or Copilot CLI, and run 'planlatch setup' "
             "again.");
    else if (!remove && !dry_run && ok)
        puts("Start an agent afresh and ask it for a plan, then run 'planlatch'.");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
