/* What the hooks add to a Claude Code turn whose 50 tool calls ask nothing. */
#include "bench.h"

#include <string.h>
#include <sys/stat.h>

#define TURNS 20
#define CALLS 50
#define OUTPUT_BYTES 2048

enum event {
    PROMPT,
    BEFORE,
    AFTER,
    BATCH,
    STOP,
    EVENT_COUNT
};

static const char *const names[EVENT_COUNT] = {"UserPromptSubmit", "PreToolUse", "PostToolUse",
                                               "PostToolBatch", "Stop"};
static const char *const hook[] = {"planlatch",         "hook", "claude-code", "--socket",
                                   "turn/control.sock", NULL};

struct times {
    struct samples hooks[EVENT_COUNT], empty;
    double turn_of_hooks, turn_of_empty;
};

static void write_events(int turn) {
    AUTO_FREE char *output = plan_literal(OUTPUT_BYTES);
    AUTO_FREE char *call = alloc_format(
        "\"tool_name\":\"Bash\",\"tool_use_id\":\"t\",\"tool_input\":{\"command\":\"make\"}");
    char *members[EVENT_COUNT] = {
        alloc_format("\"prompt\":\"Fix the cart\""),
        alloc_format("%s", call),
        alloc_format("%s,\"tool_response\":{\"stdout\":%s}", call, output),
        alloc_format("\"tool_calls\":[{%s,\"tool_response\":%s}]", call, output),
        alloc_format("\"last_assistant_message\":%s", output),
    };
    for (enum event event = 0; event < EVENT_COUNT; event++) {
        AUTO_FREE char *text = alloc_format(
            "{\"session_id\":\"turn\",\"prompt_id\":\"%d\",\"cwd\":\"/src/"
            "shop\",\"permission_mode\":"
            "\"auto\",\"transcript_path\":\"transcript\",\"hook_event_name\":\"%s\",%s}",
            turn, names[event], members[event]);
        write_file(names[event], text);
        free(members[event]);
    }
}

static double time_program(const char *const *argv, enum event event, struct samples *samples) {
    double started = now_us();
    process_wait(process_start(argv, names[event]));
    double time = now_us() - started;
    samples_add(samples, time);
    return time;
}

static void time_event(struct times *times, enum event event) {
    times->turn_of_empty += time_program((const char *[]){"empty", NULL}, event, &times->empty);
    times->turn_of_hooks += time_program(hook, event, &times->hooks[event]);
}

/* Every commit is written to the log first. */
static struct timespec last_commit(void) {
    struct stat status;
    require(stat("turn/planlatch.db-wal", &status) == 0, "the store's log");
    return status.st_mtim;
}

void bench_turn(void) {
    struct subject daemon = subject_start_daemon("turn", true);
    /* It stands for Claude, which the session's process stays with. */
    pid_t claude = process_start((const char *[]){"sleep", "3600", NULL}, "/dev/null");
    AUTO_FREE char *claude_pid = alloc_format("%d", claude);
    setenv("CLAUDE_PID", claude_pid, true);
    process_settle(daemon.pid);
    struct timespec before = last_commit();

    struct times times = {0};
    struct samples turns = {0}, empty_turns = {0};
    for (int turn = 0; turn < TURNS; turn++) {
        write_events(turn);
        times.turn_of_hooks = times.turn_of_empty = 0;
        time_event(&times, PROMPT);
        for (int step = 0; step < 3 * CALLS; step++)
            time_event(&times, (enum event)(BEFORE + step % 3));
        time_event(&times, STOP);
        samples_add(&turns, times.turn_of_hooks);
        samples_add(&empty_turns, times.turn_of_empty);
    }
    require(memmem(wire_call(&daemon.agent, "session.list", "{}").data, 300, "claude-code", 11),
            "the session's report");

    report_baseline("an empty C program, start to exit", &times.empty);
    struct samples *slowest = &times.hooks[0];
    for (enum event event = 0; event < EVENT_COUNT; event++) {
        AUTO_FREE char *name = alloc_format("  the %s hook", names[event]);
        report_ratio(name, &times.hooks[event], &times.empty, 0);
        if (samples_quantile(&times.hooks[event], 0.5) > samples_quantile(slowest, 0.5))
            slowest = &times.hooks[event];
    }
    report_ratio("  the slowest hook that asks nothing", slowest, &times.empty, 1.7);
    for (enum event event = 0; event < EVENT_COUNT; event++)
        free(times.hooks[event].values);
    report_baseline("152 empty programs", &empty_turns);
    report_ratio("  the hooks of a turn with 50 tool calls", &turns, &empty_turns, 2);
    struct timespec after = last_commit();
    report_amount("  wrote to the store (1 for yes)",
                  before.tv_sec != after.tv_sec || before.tv_nsec != after.tv_nsec, "", 0);
    unsetenv("CLAUDE_PID");
    process_stop(claude);
    subject_stop(&daemon);
    free(times.empty.values);
    free(turns.values);
    free(empty_turns.values);
}
