#include "setup.h"

#include "clients/agents/registry.h"
#include "clients/base/complain.h"
#include "clients/view/terminal/output.h"
#include "empty_folders.h"
#include "installer.h"
#include "service.h"

static bool is_wanted(const struct agent *agent, char **names) {
    if (!*names)
        return agent_is_installed(agent);
    for (; *names; names++)
        if (agent_named(*names, NULL) == agent)
            return true;
    return false;
}

static bool check_names(char **names) {
    for (; *names; names++) {
        struct planlatch_error error;
        if (!agent_named(*names, &error)) {
            complain("%s", error.message);
            return false;
        }
    }
    return true;
}

static void print_change(const struct change *change) {
    printf("--- %s\n+++ %s\n", change->before.data ? change->path : "/dev/null",
           change->after.data ? change->path : "/dev/null");
    output_diff(file_text(&change->before), file_text(&change->after));
}

static void print_made(const struct agent *agent, const struct change *change) {
    if (change->role == CHANGE_OF_AGENT_FILE)
        printf("%s: %s %s\n", agent->name, change->after.data ? "wrote" : "removed", change->path);
    else if (change->after.length)
        printf("%s: kept a backup in %s\n", agent->name, change->path);
}

static bool find_changes(const struct agent *agent, const struct setup_options *options,
                         struct changes *changes, struct planlatch_error *error) {
    AUTO_INSTALLATION struct installation installation = {0};
    if (!installation_init(&installation, agent, options->socket, 0, error))
        return false;
    installation.permissions = options->permissions;
    installation.takes_replies = options->replies;
    return (options->remove ? installer_remove : installer_add)(agent->setup, &installation,
                                                                changes, error);
}

static void print_notes(const struct agent *agent, const struct setup_options *options) {
    if (agent->setup_note)
        printf("%s: %s\n", agent->name, agent->setup_note);
    for (const struct own_file *own = agent->setup ? agent->setup->files : NULL; own && own->path;
         own++)
        if (own->is_for_permissions && !options->permissions)
            printf("%s: to answer its permission prompts too, run 'planlatch setup %s "
                   "--permissions'\n",
                   agent->name, agent->name);
}

static bool set_up_agent(const struct agent *agent, const struct setup_options *options,
                         struct planlatch_error *error) {
    if (!agent->setup) {
        if (options->remove)
            printf("%s: setup changes nothing for it, so there is nothing to remove\n",
                   agent->name);
        else
            print_notes(agent, options);
        return true;
    }
    AUTO_CHANGES struct changes changes = {0};
    if (!find_changes(agent, options, &changes, error))
        return false;
    if (!changes.count)
        printf("%s: %s\n", agent->name, options->remove ? "not connected" : "already connected");

    for (size_t i = 0; i < changes.count; i++) {
        const struct change *change = &changes.list[i];
        if (options->dry_run) {
            if (change->role == CHANGE_OF_AGENT_FILE)
                print_change(change);
            continue;
        }
        if (!change_apply(change, error))
            return false;
        print_made(agent, change);
    }
    if (changes.obstacle.code)
        complain("%s: %s", agent->name, changes.obstacle.message);
    if (!changes.count || options->dry_run)
        return true;
    if (options->remove) {
        empty_folders_remove(agent);
        printf("%s: restart it wherever it is running, since it may keep what it has loaded\n",
               agent->name);
    } else {
        print_notes(agent, options);
    }
    return true;
}

static void print_none_found(void) {
    puts("No agent was found. Install one of these, and run 'planlatch setup' again:");
    for (const struct agent *const *agent = agents; *agent; agent++)
        if ((*agent)->setup)
            printf("  %s\n", (*agent)->title);
}

int setup_run(const struct setup_options *options) {
    if (!check_names(options->agents))
        return EXIT_USAGE;
    bool remove = options->remove, dry_run = options->dry_run;
    output_start(false);
    setvbuf(stdout, NULL, _IOLBF, 0);

    bool ok = true;
    /* Removing one agent leaves the service to the others. */
    if (!options->no_service && !(remove && *options->agents))
        ok = remove ? service_disable(dry_run) : service_enable(options->socket, dry_run);
    size_t wanted = 0;
    for (const struct agent *const *agent = agents; *agent; agent++) {
        if (!is_wanted(*agent, options->agents))
            continue;
        wanted++;
        struct planlatch_error error;
        if (!set_up_agent(*agent, options, &error)) {
            complain("%s: %s", (*agent)->name, error.message);
            ok = false;
        }
    }
    if (!remove && !wanted)
        print_none_found();
    else if (!remove && !dry_run && ok)
        puts("Start an agent afresh and ask it for a plan, then run 'planlatch'.");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
