#include "clients/base/complain.h"
#include "clients/base/feed.h"
#include "clients/base/print_json.h"
#include "clients/notify/notify.h"
#include "clients/view/output.h"
#include "clients/view/safe_text.h"
#include "handlers.h"
#include "prompts.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <signal.h>
#include <string.h>

static void print_start(enum tone tone, const char *what, struct planlatch_text cwd,
                        struct planlatch_text agent) {
    AUTO_FREE char *time = word_local_time(planlatch_time_now());
    AUTO_FREE char *padded = alloc_format("  %-11s ", what);
    AUTO_FREE char *project = word_project(cwd);
    AUTO_FREE char *agent_name = word_or_dash(agent);
    output_toned(TONE_FAINT, strchr(time, ' ') + 1);
    output_toned(tone, padded);
    printf("%s  %s  ", project, agent_name);
}

static void print_plan(const struct planlatch_plan *plan) {
    AUTO_FREE char *id = word_short_id(plan->request.request_id);
    AUTO_FREE char *title = safe_line(plan->request.summary);
    print_start(word_state_tone(plan), word_state(plan), plan->request.cwd, plan->request.agent);
    output_toned(TONE_WARNING, id);
    printf("  %s\n", title);
    if (plan->applied == PLANLATCH_FALSE) {
        AUTO_FREE char *ending = word_ending(plan);
        printf("    %s\n", ending);
    }
}

static void print_notification(const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    const json_t *record = json_object_get(notification, "params");
    struct planlatch_report report;
    struct planlatch_plan plan;
    if (planlatch_text_is(method, "prompt.outcome")) {
        if (!planlatch_report_decode(&report, record, NULL))
            return;
        print_start(TONE_WARNING, "prompt", report.cwd, report.agent);
        prompts_print_outcome(&report);
    } else if (planlatch_plan_decode(&plan, record, NULL)) {
        /* That an answer arrived and worked is no news. */
        bool routine = planlatch_text_is(method, "plan.updated") &&
                       plan.state == PLANLATCH_STATE_ANSWERED && plan.applied != PLANLATCH_FALSE;
        if (!routine)
            print_plan(&plan);
    }
}

/* The record goes in on stdin, never into the command line. */
static void run_command(const char *command, struct feed *feed, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    bool is_plan = planlatch_text_is(method, "plan.requested");
    if (!is_plan && !planlatch_text_is(method, "prompt.outcome"))
        return;
    json_t *record = json_object_get(notification, "params");
    json_auto_t *whole =
        is_plan && !json_object_get(record, "planContent")
            ? feed_call(feed, "plan.get",
                        json_pack("{sO}", "requestId", json_object_get(record, "requestId")), NULL)
            : NULL;
    setenv("PLANLATCH_EVENT", method.data, 1);
    fflush(stdout);
    FILE *input = popen(command, "we"); // NOLINT(cert-env33-c): the user's own command line
    /* The command need not read it. Only now, so that the command does not inherit this. */
    signal(SIGPIPE, SIG_IGN);
    if (input) {
        json_dumpf(whole ? whole : record, input, JSON_COMPACT | JSON_ENSURE_ASCII);
        fputc('\n', input);
    }
    if (!input || pclose(input) > 0)
        complain("the --exec command failed");
    signal(SIGPIPE, SIG_DFL);
}

static void handle(const struct invocation *invocation, struct feed *feed,
                   struct notifier *notifier, const json_t *notification) {
    /* These come every few keystrokes, and are of use only to a reviewing UI. */
    if (planlatch_text_is(fields_peek(notification, "method"), "draft.saved"))
        return;
    if (!invocation_option(invocation, "quiet"))
        (invocation_option(invocation, "json") ? print_json : print_notification)(notification);
    if (invocation_option(invocation, "notify"))
        notifier_follow(notifier, notification);
    if (invocation_option(invocation, "exec"))
        run_command(invocation_option(invocation, "exec"), feed, notification);
}

int command_watch(const struct invocation *invocation) {
    struct planlatch_error error;
    AUTO_NOTIFIER struct notifier notifier = {0};
    AUTO_FEED struct feed feed = {0};
    if ((invocation_option(invocation, "notify") && !notifier_open(&notifier, &error)) ||
        !feed_open(&feed, invocation->socket, "planlatch-watch", &error))
        return complain_of(&error);
    output_start(false);
    for (bool was_away = false;;) {
        json_auto_t *notification = NULL;
        enum feed_event event = feed_step(&feed, &notification, &error);
        if (event == FEED_FAILED)
            return complain_of(&error);
        if (event == FEED_OFFLINE || (event == FEED_ONLINE && was_away)) {
            was_away = event == FEED_OFFLINE;
            complain(was_away ? "the daemon went away; waiting for it" : "the daemon is back");
        } else if (notification) {
            handle(invocation, &feed, &notifier, notification);
        } else if (event == FEED_IDLE) {
            struct pollfd ready[] = {planlatch_link_pollfd(feed.link), {.fd = STDOUT_FILENO}};
            fflush(stdout);
            poll(ready, COUNT_OF(ready), planlatch_link_timeout(feed.link));
            if (ready[1].revents)
                return EXIT_SUCCESS; /* as in `planlatch watch | head -1` */
        }
    }
}
