#include "clients/base/complain.h"
#include "clients/base/daemon/feed.h"
#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/base/services/page_address.h"
#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "clients/cli/terminal/filter.h"
#include "clients/notify/desktop.h"
#include "clients/notify/push.h"
#include "clients/view/form/form.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "news_filter.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <signal.h>
#include <string.h>

#define PUSH_DELAY_SECONDS 5
#define DAY_SECONDS 86400

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct watch {
    const struct invocation *invocation;
    uv_loop_t loop;
    struct feed feed;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    struct desktop desktop;
    struct push *push; /* NULL without --ntfy */
    struct news_filter person, script;
    bool was_away;
    int status, stopped_by;
};

static void print_start(enum tone tone, const char *what, const json_t *record) {
    AUTO_FREE char *time = word_local_time(planlatch_time_now());
    AUTO_FREE char *padded = alloc_format("  %-11s ", what);
    AUTO_FREE char *project = news_place(record);
    AUTO_FREE char *agent_name = word_or_dash(fields_peek(record, "agent"));
    output_toned(TONE_FAINT, strchr(time, ' ') + 1);
    output_toned(tone, padded);
    printf("%s  %s  ", project, agent_name);
}

static void print_item(const json_t *record) {
    AUTO_FREE char *id = word_id(record);
    AUTO_FREE char *title = safe_line(word_title(record));
    bool says_kind = kind_of(record) != KIND_PLAN && !record_is_unreachable(record) &&
                     record_state(record) == PLANLATCH_STATE_PENDING;
    print_start(word_state_tone(record), says_kind ? word_kind(record) : word_state(record),
                record);
    output_toned(TONE_WARNING, id);
    printf("  %s\n", title);
    if (json_is_false(json_object_get(record, "applied"))) {
        AUTO_FREE char *ending = word_ending(record);
        printf("    %s\n", ending);
    }
}

/* That an answer arrived and worked is no news, and neither is a turn that goes. */
static bool is_routine(const json_t *notification) {
    const json_t *item = json_object_get(notification, "params");
    if (record_state(item) == PLANLATCH_STATE_PENDING ||
        json_is_false(json_object_get(item, "applied")))
        return false;
    return record_is_turn(item) ||
           (fields_is(notification, "method", "item.updated") && !record_machine(item).data &&
            record_state(item) == PLANLATCH_STATE_ANSWERED);
}

static void print_notification(const json_t *notification) {
    const json_t *record = json_object_get(notification, "params");
    if (record_session_ref(record)) {
        AUTO_FREE char *message = safe_line(word_title(record));
        print_start(word_state_tone(record), word_state(record), record);
        puts(message);
    } else if (record_prompt_id(record)) {
        print_start(TONE_WARNING, "prompt", record);
        putchar('\n');
        output_outcome(record);
    } else if (record_state(record) && !is_routine(notification)) {
        print_item(record);
    }
}

/* The record goes in on stdin, never into the command line. */
static void run_command(const char *command, struct feed *feed, const json_t *notification) {
    json_t *record = json_object_get(notification, "params");
    if (*record_id(record) && record_state(record) != PLANLATCH_STATE_PENDING)
        return;
    bool lacks_text = *record_id(record) && form_kind_of(record)->is_document &&
                      !json_object_get(record, "planContent");
    json_auto_t *whole =
        lacks_text ? feed_call_new(feed, "item.get",
                                   json_pack("{ss}", "requestId", record_id(record)), NULL)
                   : NULL;
    setenv("PLANLATCH_EVENT", fields_peek(notification, "method").data, 1);
    AUTO_FREE char *link = page_link(PAGE_ON_A_DEVICE, record);
    link = link ? link : page_link(PAGE_ON_THIS_MACHINE, record);
    setenv("PLANLATCH_LINK", link ? link : "", 1);
    FILE *input = popen(command, "we"); // NOLINT(cert-env33-c): the user's own command line
    /* The command need not read the record. SIGPIPE is ignored only now, or it would inherit that.
     */
    signal(SIGPIPE, SIG_IGN);
    if (input) {
        json_dumpf(record_is_same_item(whole, record) ? whole : record, input,
                   JSON_COMPACT | JSON_ENSURE_ASCII);
        fputc('\n', input);
    }
    if (!input || pclose(input) > 0)
        complain("the --exec command failed");
    signal(SIGPIPE, SIG_DFL);
}

/* What a notification of an item is called for scripts that take plans alone. NULL for any other.
 */
static const char *name_for_plans(const json_t *notification) {
    static const char *const names[][2] = {{"item.asked", "plan.requested"},
                                           {"item.completed", "plan.completed"},
                                           {"item.updated", "plan.updated"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (fields_is(notification, "method", names[i][0]))
            return names[i][1];
    return NULL;
}

/* A script that approves plans must not start to approve commands. So until it asks for more, it
 * gets what the first release sent, under the same names. NULL for what it does not get. */
static json_t *for_scripts(const struct watch *watch, const json_t *notification) {
    const json_t *record = json_object_get(notification, "params");
    json_auto_t *copy = json_copy((json_t *)notification);
    if (invocation_option(watch->invocation, "kind"))
        return TAKE(copy);
    fields_put_new(copy, "method", json_string(name_for_plans(notification)));
    return kind_of(record) == KIND_PLAN && !record_waits_alone(record) ? TAKE(copy) : NULL;
}

static void tell_person(struct watch *watch, const json_t *notification) {
    const struct invocation *invocation = watch->invocation;
    enum news_weight weight;
    json_auto_t *news = news_filter_weigh(&watch->person, notification, &weight);
    if (invocation_option(invocation, "notify"))
        desktop_follow(&watch->desktop, news, weight);
    if (watch->push)
        push_follow(watch->push, news, weight);
    if (weight != NEWS_WANTED || invocation_option(invocation, "quiet") ||
        invocation_option(invocation, "json"))
        return;
    fields_put_new(news, "params",
                   feed_whole_prompt(&watch->feed, json_object_get(news, "params")));
    print_notification(news);
    fflush(stdout);
}

static void tell_script(struct watch *watch, const json_t *notification) {
    const struct invocation *invocation = watch->invocation;
    bool prints = invocation_option(invocation, "json") && !invocation_option(invocation, "quiet");
    const char *command = invocation_option(invocation, "exec");
    if (!prints && !command)
        return;
    enum news_weight weight;
    json_auto_t *news = news_filter_weigh(&watch->script, notification, &weight);
    json_auto_t *scripted = weight == NEWS_WANTED ? for_scripts(watch, news) : NULL;
    if (!scripted)
        return;
    fields_put_new(scripted, "params",
                   feed_whole_prompt(&watch->feed, json_object_get(scripted, "params")));
    if (prints)
        print_json(scripted);
    fflush(stdout);
    if (command)
        run_command(command, &watch->feed, scripted);
}

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct watch *watch = context;
    if (watch->push && event != FEED_NOTIFICATION)
        push_set_online(watch->push, event == FEED_ONLINE);
    switch (event) {
    case FEED_NOTIFICATION:
        tell_person(watch, notification);
        tell_script(watch, notification);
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

/* The reader of the output has gone, as in `planlatch watch | head -1`. */
static void on_reader_gone(void *loop) {
    uv_stop(loop);
}

static void on_stop_signal(uv_signal_t *handle, int number) {
    struct watch *watch = handle->data;
    watch->stopped_by = number;
    uv_stop(handle->loop);
}

static bool read_push_settings(const struct invocation *invocation,
                               struct push_settings *settings) {
    double delay = PUSH_DELAY_SECONDS, remind = 0;
    bool ok = invocation_number(invocation, "delay", 0, DAY_SECONDS, &delay) &&
              invocation_number(invocation, "remind", 1, DAY_SECONDS, &remind);
    *settings = (struct push_settings){invocation_option(invocation, "ntfy"),
                                       (int64_t)(delay * 1000), (int64_t)(remind * 1000),
                                       invocation_option(invocation, "titles"), invocation->socket};
    if (!ok || settings->topic ||
        !(invocation_option(invocation, "delay") || settings->remind_ms || settings->with_titles))
        return ok;
    complain("--delay, --remind and --titles need --ntfy");
    return false;
}

static void run(struct watch *watch) {
    output_start(false);
    struct fd_watch *output =
        fd_watch_new(&watch->loop, STDOUT_FILENO, on_reader_gone, &watch->loop);
    fd_watch_set(output, POLLHUP);
    /* Signals are caught only if there are notifications to withdraw, or a push to note. */
    for (size_t i = 0; (watch->push || watch->desktop.bus) && i < COUNT_OF(stop_signals); i++) {
        watch->signals[i].data = watch;
        uv_signal_init(&watch->loop, &watch->signals[i]);
        uv_signal_start_oneshot(&watch->signals[i], on_stop_signal, stop_signals[i]);
    }
    if (feed_start(&watch->feed, &watch->loop, watch->invocation->socket, "planlatch-watch",
                   on_feed, watch))
        uv_run(&watch->loop, UV_RUN_DEFAULT);
    else
        watch->status = complain_of(&watch->feed.error);
    feed_stop(&watch->feed);
    fd_watch_free(output);
}

static int command_watch(const struct invocation *invocation) {
    struct planlatch_error error;
    struct push_settings settings;
    enum kind kind;
    struct watch watch = {.invocation = invocation};
    if (!read_push_settings(invocation, &settings))
        return EXIT_USAGE;
    if (!filter_kind(invocation, &kind, &error) || !loop_open(&watch.loop, &error))
        return complain_of(&error);
    bool finished = invocation_option(invocation, "finished");
    json_auto_t *told_person = json_object();
    json_auto_t *told_script = json_object();
    watch.person = (struct news_filter){{kind, .has_turns = true}, finished, finished, told_person};
    /* A script gets turns only by name, and then tells their outcomes apart by itself. */
    watch.script = (struct news_filter){{kind, .has_turns = false}, true, finished, told_script};
    if (settings.topic)
        watch.push = push_new(&watch.loop, &settings, &error);
    if ((settings.topic && !watch.push) || (invocation_option(invocation, "notify") &&
                                            !desktop_open(&watch.desktop, &watch.loop, &error)))
        watch.status = complain_of(&error);
    else
        run(&watch);
    desktop_close(&watch.desktop);
    push_free(watch.push);
    loop_close(&watch.loop);
    if (watch.stopped_by)
        raise(watch.stopped_by);
    return watch.status;
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {{"watch", command_watch}, {0}};
    return command_main(argc, argv, bindings);
}
