#include "tracker.h"

#include "clients/agents/kit/daemon/reports.h"
#include "clients/agents/kit/daemon/repository.h"
#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "job.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/text.h"
#include "scratch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>

#define CHILD_TITLE "planlatch work"

/* A hook's reply, and a turn's message, are on their way by then. */
#define DELAY_MS 5

struct tracker {
    uv_timer_t timer;
    const char *socket;
    struct scratch scratch;
    char *given;  /* the agent's folder */
    char *folder; /* the same, unless it has only stepped out of its repository */
    int serial;
    json_t *task, *turn; /* spans, as job.h has them */
    json_t *turn_before;
    bool is_in_turn;
    json_t *ended;   /* the turn whose work is attached */
    json_t *no_diff; /* that work, if it needed no job */
    json_t *queued, *running;
    pid_t child;
    int outcome; /* the child writes a byte here if all went well */
    struct fd_watch *watch;
    bool has_swept;
    bool is_freed; /* and only waits for the child that it has killed */
};

struct tracker *tracker_new(uv_loop_t *loop, const char *socket) {
    if (planlatch_text_is(planlatch_text_of(getenv("PLANLATCH_DIFF")), "0"))
        return NULL;
    struct tracker *tracker = alloc_zeroed(1, sizeof *tracker);
    *tracker = (struct tracker){.timer.data = tracker, .socket = socket, .queued = json_array()};
    uv_timer_init(loop, &tracker->timer);
    return tracker;
}

/* Nobody may wait for a child: not for its output to close, nor for its process group. It keeps the
 * scratch folder's lock, and `outcome` unless that is -1. */
static void become_child(const struct tracker *tracker, int outcome) {
    uv_set_process_title(CHILD_TITLE);
    setsid();
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    linux_close_all_but(tracker->scratch.lock, outcome);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        open("/", O_RDONLY); /* so that no other descriptor gets a standard stream's number */
}

static bool do_jobs(const struct tracker *tracker, const json_t *jobs) {
    bool ok = true;
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        alarm(JOB_SECONDS_MAX);
        ok &= job_do(json_array_get(jobs, i), tracker->scratch.path, tracker->socket);
    }
    return ok;
}

static void attach_failure(const struct tracker *tracker, const json_t *jobs) {
    json_auto_t *work =
        json_pack("{ss}", "whyNoDiff", "planlatch could not finish reading the changes.");
    for (size_t i = 0; i < json_array_size(jobs); i++)
        if (fields_is(json_array_get(jobs, i), "act", JOB_ATTACH))
            reports_attach(tracker->socket, fields_peek(json_array_get(jobs, i), "requestId").data,
                           work);
}

/* Its first child ends at once, so that a proxy that lives on has nothing to reap later. */
static bool leave_jobs_behind(const struct tracker *tracker, const json_t *jobs) {
    pid_t first = fork();
    if (first == 0) {
        setsid();
        if (fork() == 0) {
            become_child(tracker, -1);
            if (!do_jobs(tracker, jobs))
                attach_failure(tracker, jobs);
            scratch_remove(tracker->scratch.path);
        }
        _exit(EXIT_SUCCESS);
    }
    if (first > 0)
        waitpid(first, NULL, 0);
    return first > 0;
}

/* For when no child runs. */
static void release(struct tracker *tracker) {
    json_auto_t *jobs = tracker->running ? tracker->running : json_array();
    json_array_extend(jobs, tracker->queued);
    /* Even removing the folder can take seconds, on a disk that discards each freed block. */
    if (tracker->scratch.path && !leave_jobs_behind(tracker, jobs))
        scratch_remove(tracker->scratch.path);
    scratch_deinit(&tracker->scratch);
    free(tracker->given);
    free(tracker->folder);
    json_t *const owned[] = {tracker->task,    tracker->turn,   tracker->ended,
                             tracker->no_diff, tracker->queued, tracker->turn_before};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        json_decref(owned[i]);
    loop_close_and_free((uv_handle_t *)&tracker->timer);
}

static void on_timer(uv_timer_t *timer);

static void schedule(struct tracker *tracker) {
    uv_update_time(tracker->timer.loop);
    if (!tracker->running && json_array_size(tracker->queued) &&
        !uv_is_active((uv_handle_t *)&tracker->timer))
        uv_timer_start(&tracker->timer, on_timer, DELAY_MS, 0);
}

static void on_child_ended(void *context) {
    struct tracker *tracker = context;
    bool ok = read(tracker->outcome, &(char){0}, 1) == 1;
    fd_watch_free(TAKE(tracker->watch));
    close(tracker->outcome);
    waitpid(tracker->child, NULL, 0);
    if (tracker->is_freed) {
        release(tracker);
        return;
    }
    json_auto_t *jobs = TAKE(tracker->running);
    if (!ok)
        attach_failure(tracker, jobs);
    schedule(tracker);
}

static _Noreturn void run_child(const struct tracker *tracker, const json_t *jobs, int outcome) {
    linux_die_with_parent();
    become_child(tracker, outcome);
    bool ok = do_jobs(tracker, jobs);
    size_t last = json_array_size(jobs) - 1;
    last -= last && fields_is(json_array_get(jobs, last), "act", JOB_ATTACH);
    job_tidy_after(json_array_get(jobs, last), tracker->scratch.path);
    if (!tracker->has_swept)
        scratch_sweep(&tracker->scratch);
    _exit(ok && write(outcome, "", 1) == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void on_timer(uv_timer_t *timer) {
    struct tracker *tracker = timer->data;
    json_auto_t *jobs = tracker->queued;
    tracker->queued = json_array();
    int ends[2] = {-1, -1};
    tracker->child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    AUTO_CLOSE int theirs = ends[1];
    if (tracker->child == 0)
        run_child(tracker, jobs, theirs);
    if (tracker->child < 0) {
        cleanup_descriptor(&ends[0]);
        attach_failure(tracker, jobs);
        return;
    }
    tracker->has_swept = true;
    tracker->running = TAKE(jobs);
    tracker->outcome = ends[0];
    tracker->watch = fd_watch_new(timer->loop, ends[0], on_child_ended, tracker);
    fd_watch_set(tracker->watch, POLLIN);
}

/* A job does all that a queued one of its kind would have, so the queue stays short. */
static void queue_new(struct tracker *tracker, json_t *job) {
    for (size_t i = json_array_size(tracker->queued); i--;) {
        const json_t *earlier = json_array_get(tracker->queued, i);
        if (fields_is(earlier, "act", fields_peek(job, "act").data) ||
            (fields_is(job, "act", JOB_END) && fields_is(earlier, "act", JOB_ATTACH)))
            json_array_remove(tracker->queued, i);
    }
    json_array_append_new(tracker->queued, job);
    schedule(tracker);
}

/* Gives NULL, or if there can be no snapshot, a work that says why. */
static json_t *queue_snapshot(struct tracker *tracker, const char *act) {
    AUTO_REPOSITORY struct repository repository = {0};
    struct planlatch_error error;
    if (!repository_find(&repository, tracker->folder))
        return json_pack("{ss}", "whyNoDiff", "Its folder is in no git repository.");
    if (!tracker->scratch.path && !scratch_make(&tracker->scratch, &error))
        return job_no_diff(error.message);
    queue_new(tracker,
              json_pack("{ss so sO sO}", "act", act, "folder", json_string_nocheck(tracker->folder),
                        "task", tracker->task, "turn", tracker->turn));
    return NULL;
}

static void begin_span(struct tracker *tracker, json_t **span) {
    json_decref(*span);
    *span =
        json_pack("{si sI so}", "serial", ++tracker->serial, "at", (json_int_t)planlatch_time_now(),
                  "folder", json_string_nocheck(tracker->folder));
}

void tracker_follow(struct tracker *tracker, const char *folder) {
    if (!tracker || (tracker->given && (!folder || strcmp(folder, tracker->given) == 0)))
        return;
    free(tracker->given);
    tracker->given = folder ? alloc_format("%s", folder) : getcwd(NULL, 0);
    AUTO_REPOSITORY struct repository old = {0}, new = {0};
    bool had_one = repository_find(&old, tracker->folder);
    bool has_one = repository_find(&new, tracker->given);
    const char *module = had_one ? string_after(new.shared, old.shared) : NULL;
    /* A visit to /tmp, or to a submodule, is no move. */
    if (had_one && (!has_one || (module && *module == '/')))
        return;
    free(tracker->folder);
    tracker->folder = alloc_format("%s", tracker->given ? tracker->given : "");
    if (tracker->is_in_turn && !(had_one && strcmp(old.root, new.root) == 0))
        json_decref(queue_snapshot(tracker, JOB_START));
}

void tracker_begin_turn(struct tracker *tracker) {
    if (!tracker || tracker->is_in_turn)
        return;
    tracker->is_in_turn = true;
    json_keep(&tracker->turn_before, tracker->turn);
    begin_span(tracker, &tracker->turn);
    if (!tracker->task)
        tracker->task = json_incref(tracker->turn);
    json_decref(queue_snapshot(tracker, JOB_START));
}

void tracker_approve_plan(struct tracker *tracker, const char *id, struct planlatch_text plan) {
    if (!tracker)
        return;
    begin_span(tracker, &tracker->task);
    fields_put_text(tracker->task, "plan", plan);
    fields_put_text(tracker->task, "planRequestId", planlatch_text_of(id));
    if (!tracker->turn)
        tracker->turn = json_incref(tracker->task);
    json_decref(queue_snapshot(tracker, JOB_START));
}

void tracker_end_turn(struct tracker *tracker, enum tracker_ending ending) {
    if (!tracker || !tracker->is_in_turn)
        return;
    tracker->is_in_turn = false;
    if (ending == TRACKER_NO_ITEM)
        return;
    /* A turn that ends as it begins was heard of late, and may be the last one going on. */
    bool is_instant = planlatch_time_now() - fields_peek_integer(tracker->turn, "at") < DELAY_MS;
    if (is_instant && tracker->turn_before)
        json_keep(&tracker->turn, tracker->turn_before);
    else if ((is_instant || ending == TRACKER_UNPROMPTED) && tracker->task == tracker->turn)
        fields_put_new(tracker->task, "isLate", json_true());
    json_keep(&tracker->ended, tracker->turn);
    json_decref(tracker->no_diff);
    tracker->no_diff = queue_snapshot(tracker, JOB_END);
}

void tracker_attach(struct tracker *tracker, const char *id) {
    if (tracker && tracker->no_diff)
        reports_attach(tracker->socket, id, tracker->no_diff);
    else if (tracker && tracker->ended)
        queue_new(tracker, json_pack("{ss sO ss}", "act", JOB_ATTACH, "turn", tracker->ended,
                                     "requestId", id));
}

void tracker_free(struct tracker *tracker, const char *left_id) {
    if (!tracker)
        return;
    if (left_id) {
        tracker_attach(tracker, left_id);
    } else {
        json_array_clear(tracker->running);
        json_array_clear(tracker->queued);
    }
    tracker->is_freed = true;
    /* A child that waits for a disk dies only after that, and a proxy must go on meanwhile. */
    if (tracker->running)
        kill(tracker->child, SIGKILL);
    else
        release(tracker);
}
