/* How long a bystander's call waits at worst, while someone else gives planlatch a long job. */
#include "bench.h"

#include <math.h>
#include <planlatch/paths.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define PENDING 9900
#define HUGE_PLAN_BYTES 8000000
#define LONG_PAGE_BYTES 4000000
#define SLOW_SYNC_MS "450"
#define WAIT_TARGET_MS 20
#define CALL_GAP_MS 5
#define WATCH_AT_LEAST_MS 3000
#define ANSWERS 20

/* All that a job or a bystander needs, made before the clock starts. */
struct stage {
    struct subject daemon;
    struct web_server web;
    bool is_disk_slow;
    char *plan;
    const char *search;
    char *huge_request;
    struct wire huge_agent;
    char id[PLANLATCH_ID_SIZE]; /* of the plan that the job is about */
    double baseline_ms;         /* the present bystander's longest wait with no job */
};

typedef void stage_step(struct stage *stage);

/* The bystanders. Each gives how long its call took, in milliseconds. */
typedef double bystander(const struct stage *stage);

static double hook_stores_plan(const struct stage *stage) {
    char id[PLANLATCH_ID_SIZE];
    AUTO_FREE char *request = fresh_request_line(id, stage->plan);
    double started = now_us();
    struct wire hook = wire_connect(stage->daemon.socket);
    wire_store(&hook, request);
    double took = now_us() - started;
    wire_close(&hook);
    return took / 1e3;
}

static double time_fetch(const struct stage *stage, const char *route, const char *body) {
    double started = now_us();
    require(web_server_fetch(&stage->web, route, body) == 200, "the bystander's request");
    return (now_us() - started) / 1e3;
}

static double tab_loads_page(const struct stage *stage) {
    return time_fetch(stage, "", NULL);
}

static double tab_lists_plans(const struct stage *stage) {
    return time_fetch(stage, "api/items", "{\"state\":\"all\",\"limit\":1}");
}

/* The jobs. */

static void do_nothing(struct stage *stage) {
    (void)stage;
}

static bool search_gives(struct stage *stage, const char *words, const char *wanted) {
    struct planlatch_text reply =
        wire_call(&stage->daemon.ui, "plan.list", "{\"state\":\"all\",\"search\":\"%s\"}", words);
    return memmem(reply.data, reply.length, wanted, strlen(wanted));
}

static void search_history(struct stage *stage) {
    require(search_gives(stage, stage->search, "\"requestId\""), "the search");
}

static void send_huge_plan(struct stage *stage) {
    wire_store(&stage->huge_agent, stage->huge_request);
}

/* The plan's last word is its id. */
static void await_huge_plan_indexed(struct stage *stage) {
    while (!search_gives(stage, stage->id, "\"requestId\""))
        poll(NULL, 0, 100);
}

static void delete_plan(struct stage *stage) {
    wire_call(&stage->daemon.ui, "history.delete", "{\"requestId\":\"%s\"}", stage->id);
}

static void register_ui(struct stage *stage) {
    struct wire ui = wire_connect(stage->daemon.socket);
    wire_call(&ui, "ui.register", "{}");
    wire_close(&ui);
}

static void render_plan(struct stage *stage) {
    AUTO_FREE char *body = alloc_format("{\"requestId\":\"%s\"}", stage->id);
    require(web_server_fetch(&stage->web, "api/open", body) == 200, "the render");
}

static void call_frozen_daemon(struct stage *stage) {
    kill(stage->daemon.pid, SIGSTOP);
    require(web_server_fetch(&stage->web, "api/items", "{}") == 503, "the call to a frozen daemon");
    kill(stage->daemon.pid, SIGCONT);
}

static void answer_plans(struct stage *stage) {
    for (int i = 0; i < ANSWERS; i++) {
        subject_add_answered(&stage->daemon, PLAN_BYTES, stage->id);
        poll(NULL, 0, 100 + 10 * i);
    }
}

/* The measuring. */

/* The job runs in another process, at the lowest priority, so that it never delays the bystander.
 * A job may leave work behind, so the bystander goes on for `linger_ms` after it. */
static double watch_job(struct stage *stage, stage_step *job, bystander *call, int linger_ms) {
    pid_t worker = fork();
    require(worker >= 0, "a fork");
    if (worker == 0) {
        setpriority(PRIO_PROCESS, 0, PRIO_MAX - 1);
        job(stage);
        _exit(EXIT_SUCCESS);
    }
    double longest = 0;
    for (double until = INFINITY; now_us() < until; poll(NULL, 0, CALL_GAP_MS)) {
        longest = fmax(longest, call(stage));
        int status;
        if (isinf(until) && waitpid(worker, &status, WNOHANG) == worker) {
            require(status == 0, "a job");
            until = now_us() + linger_ms * 1e3;
        }
    }
    return longest;
}

static void report_job(const struct stage *stage, const char *name, double ms) {
    report_wait(name, ms, stage->baseline_ms, WAIT_TARGET_MS);
}

static void settle(struct stage *stage) {
    while (search_gives(stage, "unwritten", "\"indexing\":true"))
        poll(NULL, 0, 200);
    process_settle(stage->daemon.pid);
}

static void measure(struct stage *stage, const char *name, stage_step *job, bystander *call) {
    settle(stage);
    report_job(stage, name, watch_job(stage, job, call, WATCH_AT_LEAST_MS));
}

static void measure_baseline(struct stage *stage, const char *name, bystander *call) {
    settle(stage);
    stage->baseline_ms = watch_job(stage, do_nothing, call, WATCH_AT_LEAST_MS);
    report_figure(name, stage->baseline_ms, "ms");
}

static void measure_searches(struct stage *stage) {
    stage->search = "add a test";
    measure(stage, "  searching for \"add a test\"", search_history, hook_stores_plan);
    stage->search = "a b c d e f g h i j k l m n o p q r s t";
    measure(stage, "  searching for twenty one-letter words", search_history, hook_stores_plan);
}

static double time_parse(const char *line) {
    double started = now_us();
    json_t *message = alloc_check(json_loads(line, 0, NULL));
    double took_ms = (now_us() - started) / 1e3;
    json_decref(message);
    return took_ms;
}

static void measure_huge_plan(struct stage *stage) {
    require(planlatch_id_generate(stage->id, NULL), "an id");
    AUTO_FREE char *plan = distinct_words_literal(HUGE_PLAN_BYTES, stage->id);
    AUTO_FREE char *request = request_line(stage->id, plan);
    AUTO_FREE char *socket = alloc_check(planlatch_agent_socket_path(stage->daemon.socket, NULL));
    stage->huge_request = request;
    stage->huge_agent = wire_connect(socket);
    settle(stage);
    double parsing = time_parse(request);
    double taking = watch_job(stage, send_huge_plan, hook_stores_plan, 0);
    double indexing =
        watch_job(stage, await_huge_plan_indexed, hook_stores_plan, WATCH_AT_LEAST_MS);
    report_wait("  taking in a line of 8 MB", taking, stage->baseline_ms, 0);
    report_figure("    jansson alone, to parse that line", parsing, "ms");
    report_job(stage, "  indexing its million distinct words", indexing);
    wire_close(&stage->huge_agent);
}

/* Here the bystander's own call is the job. */
static void measure_first_write(struct stage *stage) {
    static const int spells_ms[] = {0, 50, 250, 500, 1000, 2000, 5000};
    double longest = 0;
    settle(stage);
    for (size_t i = 0; i < COUNT_OF(spells_ms); i++) {
        poll(NULL, 0, spells_ms[i]);
        longest = fmax(longest, hook_stores_plan(stage));
    }
    report_job(stage, "  the first write after a quiet spell", longest);
}

static void measure_register(struct stage *stage) {
    struct subject crowd = {.agent = wire_connect(stage->daemon.socket)};
    subject_add_pending(&crowd, PENDING, stage->plan);
    measure(stage, "  ui.register with 9,900 plans pending", register_ui, hook_stores_plan);
    wire_close(&crowd.agent);
}

static void measure_web(struct stage *stage) {
    subject_add_answered(&stage->daemon, LONG_PAGE_BYTES, stage->id);
    stage->web = web_server_start(stage->daemon.socket);
    measure_baseline(stage, "a tab of planlatch web lists plans: no job", tab_lists_plans);
    measure(stage, "  rendering a plan of 4 MB", render_plan, tab_lists_plans);
    measure_baseline(stage, "a tab loads the page: no job", tab_loads_page);
    measure(stage, "  a call to a frozen daemon", call_frozen_daemon, tab_loads_page);
    process_stop(stage->web.pid);
}

/* Only the daemon gets the slow disk. */
static void start_daemon(struct stage *stage) {
    if (stage->is_disk_slow) {
        setenv("SLOW_DISK_MS", SLOW_SYNC_MS, true);
        setenv("LD_PRELOAD", SLOW_DISK_LIBRARY, true);
    }
    stage->daemon = subject_start_daemon("year", false);
    unsetenv("LD_PRELOAD");
}

/* The jobs that a slow disk could make worse. */
static void measure_writes(struct stage *stage) {
    measure_baseline(stage, "a hook stores a plan: no job", hook_stores_plan);
    measure_huge_plan(stage);
    subject_add_answered(&stage->daemon, PLAN_BYTES, stage->id);
    measure(stage, "  deleting one plan", delete_plan, hook_stores_plan);
    measure_first_write(stage);
    measure(stage, "  answering 20 plans", answer_plans, hook_stores_plan);
}

void bench_longest_wait(void) {
    AUTO_FREE char *plan = prose_literal(PLAN_BYTES);
    struct stage stage = {.plan = plan};

    printf("Longest wait on %ld plans, with the disk as it is\n", history_copy("year"));
    start_daemon(&stage);
    measure_writes(&stage);
    measure_searches(&stage);
    measure_register(&stage);
    measure_web(&stage);
    settle(&stage);
    subject_stop(&stage.daemon);

    stage.is_disk_slow = true;
    start_daemon(&stage);
    printf("The writes again, with each sync delayed by " SLOW_SYNC_MS " ms\n");
    measure_writes(&stage);
    subject_stop(&stage.daemon);
}
