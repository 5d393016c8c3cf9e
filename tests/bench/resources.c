#include "bench.h"

#include <poll.h>

#define MANY_UIS 100
#define ROUNDS 40
#define TRIPS_PER_ROUND 25
#define PENDING 9900
#define IDLE_MS 10000

static double settled_kib(const struct subject *daemon, const char *label) {
    process_settle(daemon->pid);
    return process_figure(daemon->pid, "smaps_rollup", label);
}

static void add_watchers(const struct subject *daemon, struct wire *watchers, int count) {
    for (int i = 0; i < count; i++) {
        watchers[i] = wire_connect(daemon->socket);
        wire_call(&watchers[i], "ui.register", "{}");
    }
}

/* The daemon's CPU time for a plan with N UIs watching, less that with none, for each UI. */
static void measure_fan_out(const char *plan) {
    static const int counts[] = {0, MANY_UIS};
    struct subject daemons[] = {subject_start_daemon("none", false),
                                subject_start_daemon("many", false)};
    struct wire watchers[COUNT_OF(counts)][MANY_UIS];
    struct samples each[COUNT_OF(counts)] = {0};
    for (size_t d = 0; d < COUNT_OF(counts); d++)
        add_watchers(&daemons[d], watchers[d], counts[d]);
    for (int round = 0; round < ROUNDS; round++) {
        double used[COUNT_OF(counts)];
        for (size_t d = 0; d < COUNT_OF(counts); d++) {
            double before = process_cpu_us(daemons[d].pid);
            for (int trip = 0; trip < TRIPS_PER_ROUND; trip++) {
                subject_round_trip(&daemons[d], plan);
                for (int i = 0; i < counts[d]; i++)
                    wire_await(&watchers[d][i], "plan.completed");
            }
            used[d] = (process_cpu_us(daemons[d].pid) - before) / TRIPS_PER_ROUND;
            samples_add(&each[d], counts[d] ? (used[d] - used[0]) / counts[d] : used[d]);
        }
    }
    report_baseline("daemon CPU for a plan that no UI watches", &each[0]);
    report_ratio("  for each of 100 UIs that do", &each[1], &each[0], 0);
    for (size_t d = 0; d < COUNT_OF(counts); d++) {
        subject_stop(&daemons[d]);
        free(each[d].values);
        for (int i = 0; i < counts[d]; i++)
            wire_close(&watchers[d][i]);
    }
}

static void measure_idling(const char *plan) {
    struct subject daemon = subject_start_daemon("idle-daemon", true);
    double idle = settled_kib(&daemon, "Pss:");
    report_amount("daemon when idle, PSS", idle / 1024, "MiB", 2.5);
    report_figure("  its own memory, without files such as libraries",
                  settled_kib(&daemon, "Anonymous:") / 1024, "MiB");
    subject_add_pending(&daemon, PENDING, plan);
    report_amount("each pending plan, PSS (its text is on disk)",
                  (settled_kib(&daemon, "Pss:") - idle) / PENDING, "KiB", 2);
    double before = process_sleeps(daemon.pid);
    poll(NULL, 0, IDLE_MS);
    report_amount("wake-ups in 10 s, with those plans and a UI",
                  process_sleeps(daemon.pid) - before, "", 0);
    subject_stop(&daemon);
}

static void measure_growth(void) {
    AUTO_FREE char *plan = plan_literal(1024);
    struct subject daemon = subject_start_daemon("growth", true);
    double early = 0;
    for (int done = 1; done <= 100000; done++) {
        subject_round_trip(&daemon, plan);
        if (done == 1000)
            early = settled_kib(&daemon, "Anonymous:");
    }
    report_amount("own memory gained from 1,000 plans to 100,000",
                  settled_kib(&daemon, "Anonymous:") - early, "KiB", 0);
    subject_stop(&daemon);
}

void bench_resources(void) {
    AUTO_FREE char *plan = plan_literal(PLAN_BYTES);
    measure_fan_out(plan);
    measure_idling(plan);
    measure_growth();
}
