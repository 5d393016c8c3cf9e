#include "bench.h"

#include "clients/base/system/file.h"
#include "proto/support/linux_process.h"

#include <signal.h>
#include <string.h>

#define ROUNDS 1000
#define WAITING_HOOKS 20

static const char *const hook[] = {"planlatch",          "hook", "claude-code", "--socket",
                                   "hooks/control.sock", NULL};

static void write_event(const char *name, int session) {
    AUTO_FREE char *plan = plan_literal(PLAN_BYTES);
    json_auto_t *text = json_loads(plan, JSON_DECODE_ANY, NULL);
    write_file("plan.md", json_string_value(text));
    AUTO_FREE char *event =
        alloc_format("{\"session_id\":\"%d\",\"cwd\":\"/src/"
                     "shop\",\"hook_event_name\":\"%s\",\"tool_name\":\"ExitPlanMode\","
                     "\"tool_use_id\":\"t\",\"permission_mode\":\"default\",\"tool_input\":{"
                     "\"plan\":%s,\"planFilePath\":\"plan.md\"}}",
                     session, name, plan);
    write_file(name, event);
}

static void time_program(const char *const *argv, const char *input, struct samples *samples) {
    double started = now_us();
    process_wait(process_start(argv, input));
    samples_add(samples, now_us() - started);
}

static void time_review(struct subject *daemon) {
    process_wait(process_start(hook, "PreToolUse"));
    double started = now_us();
    pid_t waiting = process_start(hook, "PermissionRequest");
    struct planlatch_text announced = wire_await(&daemon->ui, "plan.requested");
    samples_add(&daemon->whole, now_us() - started);

    static const char label[] = "\"requestId\":\"";
    AUTO_FREE char *respond = respond_line(
        (char *)memmem(announced.data, announced.length, label, strlen(label)) + strlen(label));
    usleep(500); /* a person never answers before the hook has gone to sleep */
    double answered = now_us();
    wire_send(&daemon->ui, respond);
    process_wait(waiting);
    samples_add(&daemon->answer, now_us() - answered);
    wire_await(&daemon->ui, "\"success\":true");
    process_wait(process_start(hook, "PostToolBatch"));
}

static void add_session_process(pid_t process, void *total) {
    AUTO_FREE char *its_folder = process_folder(process);
    AUTO_FREE char *folder = realpath(".", NULL);
    if (its_folder && strcmp(its_folder, folder) == 0 &&
        process_has_argument(process, "planlatch session"))
        *(double *)total += process_figure(process, "smaps_rollup", "Pss:");
}

static void end_session(int session) {
    write_event("SessionEnd", session);
    process_wait(process_start(hook, "SessionEnd"));
}

static void measure_waiting_hooks(void) {
    struct subject daemon = subject_start_daemon("hooks", true);
    pid_t waiting[WAITING_HOOKS];
    for (int i = 0; i < WAITING_HOOKS; i++) {
        write_event("PermissionRequest", i + 1);
        waiting[i] = process_start(hook, "PermissionRequest");
        wire_await(&daemon.ui, "plan.requested");
    }
    process_settle(daemon.pid);
    double total = process_figure(daemon.pid, "smaps_rollup", "Pss:");
    for (int i = 0; i < WAITING_HOOKS; i++)
        total += process_figure(waiting[i], "smaps_rollup", "Pss:");
    process_each(add_session_process, &total);
    report_amount("daemon, 20 sessions and their hooks, PSS", total / 1024, "MiB", 12);
    for (int i = 0; i < WAITING_HOOKS; i++) {
        process_stop(waiting[i]);
        end_session(i + 1);
    }
    subject_stop(&daemon);
}

void bench_hooks(void) {
    write_event("PreToolUse", 0);
    write_event("PermissionRequest", 0);
    write_file(
        "PostToolBatch",
        "{\"session_id\":\"0\",\"hook_event_name\":\"PostToolBatch\",\"permission_mode\":\"plan\","
        "\"tool_calls\":[{\"tool_name\":\"ExitPlanMode\"}]}");
    write_file("idle", "{\"session_id\":\"0\",\"hook_event_name\":\"PostToolBatch\",\"permission_"
                       "mode\":\"default\",\"tool_calls\":"
                       "[{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"make\"},\"tool_"
                       "response\":\"Nothing to be done.\"}]}");
    struct subject daemon = subject_start_daemon("hooks", true);
    struct samples empty = {0}, idle = {0}, frozen = {0};
    for (int round = 0; round < ROUNDS; round++) {
        time_program((const char *[]){"empty", NULL}, "idle", &empty);
        time_program(hook, "idle", &idle);
        time_review(&daemon);
    }
    report_baseline("an empty C program, start to exit", &empty);
    report_ratio("  a hook with nothing to do", &idle, &empty, 2);
    report_ratio("  hook starts, to a UI has the plan", &daemon.whole, &empty, 3);
    report_ratio("  answer sent, to the hook has exited", &daemon.answer, &empty, 3);

    kill(daemon.pid, SIGSTOP);
    write_event("PostToolUse", 0);
    time_program(hook, "PreToolUse", &frozen);
    time_program(hook, "PostToolUse", &frozen);
    report_amount("the slowest brief hook, with the daemon frozen",
                  samples_quantile(&frozen, 0.99) / 1e6, "s", 0.5);
    end_session(0);
    subject_stop(&daemon);
    process_wait(process_start((const char *[]){"rm", "-r", "hooks", NULL}, "/dev/null"));
    measure_waiting_hooks();
    free(empty.values);
    free(idle.values);
    free(frozen.values);
}
