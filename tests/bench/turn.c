/* What the hooks add to a Claude Code turn whose 50 tool calls ask nothing, and what its end costs.
 */
#include "bench.h"

#include <string.h>
#include <sys/stat.h>

#define TURNS 20
#define CALLS 50
#define OVERTAKEN_TURNS 10000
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

/* A daemon that has stopped leaves all of its store in these files. */
static double stored_kib(void) {
    double bytes = 0;
    for (const char *const *name = (const char *[]){"turn/planlatch.db", "turn/search.db", NULL};
         *name; name++) {
        struct stat status;
        require(stat(*name, &status) == 0, *name);
        bytes += (double)status.st_size;
    }
    return bytes / 1024;
}

static void end_turns(struct subject *daemon, int first, int count, struct times *times,
                      struct samples *endings) {
    wire_call(&daemon->ui, "ui.register", "{\"turns\":true}");
    for (int turn = first; turn < first + count; turn++) {
        write_events(turn);
        process_wait(process_start(hook, names[PROMPT]));
        time_program((const char *[]){"empty", NULL}, STOP, &times->empty);
        double started = now_us();
        pid_t stop = process_start(hook, names[STOP]);
        wire_await(&daemon->ui, "item.asked");
        samples_add(endings, now_us() - started);
        process_wait(stop);
    }
    process_settle(daemon->pid);
    subject_stop(daemon);
}

/* Each turn is overtaken by the next one's prompt. */
static void measure_endings(struct subject daemon) {
    struct times times = {0};
    struct samples endings = {0};
    end_turns(&daemon, TURNS, TURNS, &times, &endings);
    double before = stored_kib();
    daemon = subject_start_daemon("turn", true);
    end_turns(&daemon, 2 * TURNS, OVERTAKEN_TURNS, &times, &endings);
    report_baseline("an empty C program, start to exit", &times.empty);
    report_ratio("  the Stop hook starts, to a UI has the turn", &endings, &times.empty, 10);
    report_amount("  the store's growth over 10,000 overtaken turns", stored_kib() - before, "KiB",
                  0);
    free(times.empty.values);
    free(endings.values);
}

void bench_turn(void) {
    struct subject daemon = subject_start_daemon("turn", true);
    /* It stands for Claude, which the session's process stays with. */
    pid_t claude = process_start((const char *[]){"sleep", "3600", NULL}, "/dev/null");
    AUTO_FREE char *claude_pid = alloc_format("%d", claude);
    setenv("CLAUDE_PID", claude_pid, true);
    process_settle(daemon.pid);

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
    measure_endings(daemon);
    unsetenv("CLAUDE_PID");
    process_stop(claude);
    free(times.empty.values);
    free(turns.values);
    free(empty_turns.values);
}
