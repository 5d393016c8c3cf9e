#include "session_watch.h"

#include "calls.h"
#include "clients/agents/kit/hook.h"
#include "clients/agents/kit/origin.h"
#include "clients/agents/kit/reporter.h"
#include "decision.h"
#include "notes.h"
#include "process.h"
#include "proto/fields.h"
#include "proto/kind.h"
#include "proto/support/alloc.h"
#include "session_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#define SUFFIX "watch"
#define LOOK_EVERY_MS 250

/* A dialog opens a moment before its hook has started, and closes a moment after it has answered.
 */
#define LOOKS_AT_DIALOG 3

struct session_watch {
    const char *socket;
    const json_t *event;
    int lock;
    struct reporter *reporter;
    json_t *finished_turn; /* the last that was reported */
    int looks_at_dialog;   /* in a row, at one that no hook asks about */
};

static void tell_new(struct session_watch *watch, const json_t *notes, enum session_state state,
                     json_t *message) {
    json_auto_t *report = json_pack("{ss sO ss sO* sO* so*}", "agent", CLAUDE_AGENT, "sessionId",
                                    json_object_get(watch->event, "session_id"), "state",
                                    session_state_name(state), "cwd", json_object_get(notes, "cwd"),
                                    "prompt", json_object_get(notes, "prompt"), "message", message);
    reporter_tell(watch->reporter, report);
}

static void tell_idle(struct session_watch *watch, const json_t *notes) {
    json_t *turn = json_object_get(notes, "turn");
    /* A whole turn may fall between two looks, and its end is news all the same. */
    if (turn && fields_is_true(notes, "finished") && !json_equal(turn, watch->finished_turn)) {
        tell_new(watch, notes, SESSION_WORKING, NULL);
        json_decref(watch->finished_turn);
        watch->finished_turn = json_incref(turn);
    }
    tell_new(watch, notes, SESSION_IDLE, json_incref(json_object_get(notes, "message")));
}

static void report(struct session_watch *watch) {
    /* In this order, since Stop writes its notes before Claude is idle. */
    json_auto_t *waiting_for = NULL;
    enum claude_activity activity = claude_activity(watch->event, &waiting_for);
    json_auto_t *notes = notes_read(watch->event);
    if (activity == CLAUDE_UNKNOWN)
        activity = fields_is_true(notes, "finished") ? CLAUDE_IDLE : CLAUDE_BUSY;

    bool waits_alone = activity == CLAUDE_WAITING && !calls_are_asked(watch->event);
    watch->looks_at_dialog = waits_alone ? watch->looks_at_dialog + 1 : 0;
    if (watch->looks_at_dialog >= LOOKS_AT_DIALOG)
        tell_new(watch, notes, SESSION_WAITING,
                 json_is_string(waiting_for) ? json_sprintf("Claude Code waits in its terminal: %s",
                                                            json_string_value(waiting_for))
                                             : NULL);
    else if (activity == CLAUDE_IDLE)
        tell_idle(watch, notes);
    else if (!waits_alone)
        tell_new(watch, notes, SESSION_WORKING, NULL);
}

static bool look(void *context, uv_loop_t *loop, enum agent_process claude) {
    struct session_watch *watch = context;
    struct stat status;
    bool has_ended = fstat(watch->lock, &status) < 0 || status.st_nlink == 0;
    if (claude == AGENT_GONE && !has_ended)
        session_watch_end(watch->event);
    if (claude == AGENT_GONE || has_ended) {
        reporter_free(watch->reporter);
        return false;
    }
    if (!watch->reporter)
        watch->reporter = reporter_new(loop, watch->socket);
    report(watch);
    return true;
}

bool session_watch_ensure(const char *socket, const json_t *hook_event,
                          struct planlatch_error *error) {
    /* With no process to watch, it could outlive Claude for ever. */
    if (!claude_process())
        return true;
    origin_set_agent(claude_process(), "CLAUDE_PID");
    AUTO_FREE char *path = session_file(hook_event, SUFFIX, error);
    if (!path)
        return false;
    AUTO_CLOSE int lock =
        open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, SESSION_FILE_MODE);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) < 0)
        return true;
    struct session_watch watch = {.socket = socket, .event = hook_event, .lock = lock};
    return hook_leave_follower(&(struct hook_follower){claude_process(), LOOK_EVERY_MS, look,
                                                       &watch, "planlatch session", NULL},
                               error);
}

void session_watch_end(const json_t *hook_event) {
    session_file_remove(hook_event, SUFFIX);
    notes_remove(hook_event);
    calls_remove(hook_event);
}
