/* Searching and deleting in a long history. */
#include "bench.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define HISTORY_PLANS 50000
#define REPEATS 9
#define MIB (1024.0 * 1024.0)

static char middle_id[PLANLATCH_ID_SIZE];

/* Filling and indexing take minutes, so that is done once in a run. */
long history_copy(const char *name) {
    static long count;
    if (!count) {
        const char *setting = getenv("BENCH_HISTORY");
        count = setting ? strtol(setting, NULL, 10) : HISTORY_PLANS;
        struct subject daemon = subject_start_daemon("filled", false);
        for (long i = 0; i < count; i++) {
            char id[PLANLATCH_ID_SIZE];
            subject_add_answered(&daemon, PLAN_BYTES, i == count / 2 ? middle_id : id);
        }
        process_settle(daemon.pid);
        subject_stop(&daemon);
    }
    const char *copy[] = {"sh", "-c", "cp -a filled $0 && sync -f $0", name, NULL};
    process_wait(process_start(copy, "/dev/null"));
    return count;
}

static void time_search(struct subject *daemon, const char *words, int length,
                        struct samples *samples) {
    double started = now_us();
    wire_call(&daemon->ui, "item.list", "{\"state\":\"all\",\"search\":\"%.*s\"}", length, words);
    samples_add(samples, now_us() - started);
}

/* Reports the keystroke whose median is the longest. */
static void measure_typing(struct subject *daemon, const char *kind, const char *words) {
    int length = (int)strlen(words);
    AUTO_FREE struct samples *keys = alloc_zeroed((size_t)length, sizeof *keys);
    for (int repeat = 0; repeat < REPEATS; repeat++)
        for (int typed = 1; typed <= length; typed++)
            time_search(daemon, words, typed, &keys[typed - 1]);
    int slowest = 0;
    for (int i = 0; i < length - 1; i++)
        if (samples_quantile(&keys[i], 0.5) > samples_quantile(&keys[slowest], 0.5))
            slowest = i;
    AUTO_FREE char *whole = alloc_format("search for two %s words, \"%s\"", kind, words);
    AUTO_FREE char *part = alloc_format("  the slowest keystroke, \"%.*s\"", slowest + 1, words);
    report_baseline(whole, &keys[length - 1]);
    report_ratio(part, &keys[slowest], &keys[length - 1], 5);
    for (int i = 0; i < length; i++)
        free(keys[i].values);
}

static double store_mib(void) {
    struct stat database = {0}, index = {0};
    require(stat("history/planlatch.db", &database) == 0 && stat("history/search.db", &index) == 0,
            "the store's size");
    return (double)(database.st_size + index.st_size) / MIB;
}

void bench_history(void) {
    printf("A history of %ld plans\n", history_copy("history"));
    struct subject daemon = subject_start_daemon("history", false);
    process_settle(daemon.pid);
    measure_typing(&daemon, "common", "cache handler");
    AUTO_FREE char *rare = prose_rare_words();
    measure_typing(&daemon, "rare", rare);

    process_settle(daemon.pid);
    double written = process_figure(daemon.pid, "io", "wchar:");
    wire_call(&daemon.ui, "history.delete", "{\"requestId\":\"%s\"}", middle_id);
    process_settle(daemon.pid);
    report_amount("written to delete one plan",
                  (process_figure(daemon.pid, "io", "wchar:") - written) / MIB, "MiB", 5);

    report_figure("the store, with its index", store_mib(), "MiB");
    for (bool has_more = true; has_more;) {
        struct planlatch_text reply =
            wire_call(&daemon.ui, "history.delete", "{\"before\":\"2999-01-01T00:00:00Z\"}");
        has_more = memmem(reply.data, reply.length, "true", strlen("true"));
    }
    process_settle(daemon.pid);
    report_figure("  after deleting all of it", store_mib(), "MiB");
    subject_stop(&daemon);
}
