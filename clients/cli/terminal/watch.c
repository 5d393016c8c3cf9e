#include "clients/base/complain.h"
#include "clients/base/feed.h"
#include "clients/base/loop.h"
#include "clients/base/print_json.h"
#include "clients/base/record.h"
#include "clients/notify/notify.h"
#include "clients/view/output.h"
#include "clients/view/safe_text.h"
#include "handlers.h"
#include "prompts.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <signal.h>
#include <string.h>

struct watch {
    const struct invocation *invocation;
    uv_loop_t loop;
    uv_poll_t output;
    struct feed feed;
    struct notifier notifier;
    bool was_away;
    int status;
};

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
            ? feed_call_new(feed, "plan.get", json_pack("{ss}", "requestId", record_id(record)),
                            NULL)
            : NULL;
    setenv("PLANLATCH_EVENT", method.data, 1);
    FILE *input = popen(command, "we"); // NOLINT(cert-env33-c): the user's own command line
    /* The command need not read it. Only now, so that the command does not inherit this. */
    signal(SIGPIPE, SIG_IGN);
    if (input) {
        json_dumpf(record_is_same_plan(whole, record) ? whole : record, input,
                   JSON_COMPACT | JSON_ENSURE_ASCII);
        fputc('\n', input);
    }
    if (!input || pclose(input) > 0)
        complain("the --exec command failed");
    signal(SIGPIPE, SIG_DFL);
}

/* Scripts read these. A kind that the daemon gains is no business of theirs until they ask. */
static bool is_for_scripts(const json_t *notification) {
    static const char *const kinds[] = {"plan.requested", "plan.completed", "plan.updated",
                                        "prompt.outcome"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (fields_is(notification, "method", kinds[i]))
            return true;
    return false;
}

static void follow(struct watch *watch, const json_t *notification) {
    const struct invocation *invocation = watch->invocation;
    if (invocation_option(invocation, "notify"))
        notifier_follow(&watch->notifier, notification);
    if (!is_for_scripts(notification))
        return;
    if (!invocation_option(invocation, "quiet"))
        (invocation_option(invocation, "json") ? print_json : print_notification)(notification);
    fflush(stdout);
    if (invocation_option(invocation, "exec"))
        run_command(invocation_option(invocation, "exec"), &watch->feed, notification);
}

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct watch *watch = context;
    switch (event) {
    case FEED_NOTIFICATION:
        follow(watch, notification);
        break;
    case FEED_OFFLINE:
        watch->was_away = true;
        complain("the daemon went away; waiting for it");
        break;
    case FEED_ONLINE:
        if (watch->was_away)
            complain("the daemon is back");
        break;
    case FEED_FAILED:
        watch->status = complain_of(&watch->feed.error);
        uv_stop(&watch->loop);
        break;
    }
}

/* As in `planlatch watch | head -1`. */
static void on_reader_gone(uv_poll_t *output, int status, int events) {
    (void)status, (void)events;
    uv_stop(output->loop);
}

int command_watch(const struct invocation *invocation) {
    struct planlatch_error error;
    struct watch watch = {.invocation = invocation};
    if (!loop_open(&watch.loop, &error))
        return complain_of(&error);
    if (invocation_option(invocation, "notify") && !notifier_open(&watch.notifier, &error)) {
        loop_close(&watch.loop);
        return complain_of(&error);
    }
    output_start(false);
    /* An event that never comes, which leaves errors and hang-ups. UV_DISCONNECT would fire at once
     * on the journal's socket. */
    loop_poll_stream(&watch.loop, &watch.output, STDOUT_FILENO, UV_PRIORITIZED, on_reader_gone);
    if (feed_start(&watch.feed, &watch.loop, invocation->socket, "planlatch-watch", on_feed,
                   &watch))
        uv_run(&watch.loop, UV_RUN_DEFAULT);
    else
        watch.status = complain_of(&watch.feed.error);
    feed_stop(&watch.feed);
    notifier_deinit(&watch.notifier);
    loop_close(&watch.loop);
    return watch.status;
}
