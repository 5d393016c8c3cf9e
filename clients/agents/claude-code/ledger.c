#include "ledger.h"

#include "clients/agents/kit/tell.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "session_files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

static bool fail_on(const char *path, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot use %s: %s", path,
                          strerror(errno));
}

bool ledger_open(struct ledger *ledger, const json_t *hook_event, bool create,
                 struct planlatch_error *error) {
    /* A subagent shares its parent's session id, but has plans of its own. */
    ledger->path = session_file_of_agent(hook_event, "entry", error);
    ledger->bell_path = session_file_of_agent(hook_event, "bell", error);
    if (!ledger->path || !ledger->bell_path) {
        ledger_deinit(ledger);
        return false;
    }
    bool exists = create ? mkfifo(ledger->bell_path, SESSION_FILE_MODE) == 0 || errno == EEXIST
                         : access(ledger->bell_path, F_OK) == 0;
    return exists || fail_on(ledger->bell_path, error);
}

void ledger_deinit(struct ledger *ledger) {
    json_decref(ledger->json);
    file_contents_deinit(&ledger->contents);
    free(ledger->path);
    free(ledger->bell_path);
    *ledger = (struct ledger){0};
}

/* The file spells a stage as flags. A hook from before an upgrade may still be reading them. */
static const char *const flag_names[] = {"claimed", "answered", "ended", "applied"};
static const bool flags_of_stage[LEDGER_STAGE_COUNT][COUNT_OF(flag_names)] = {
    [LEDGER_ASKED] = {true, false, false, false},  [LEDGER_ANSWERED] = {true, true, false, false},
    [LEDGER_MISSED] = {false, false, true, false}, [LEDGER_ENDED] = {true, false, true, false},
    [LEDGER_APPLIED] = {true, false, true, true},
};

static enum ledger_stage stage_in(const json_t *json) {
    if (!fields_peek(json, "requestId").data)
        return LEDGER_EMPTY;
    bool flags[COUNT_OF(flag_names)];
    for (size_t i = 0; i < COUNT_OF(flag_names); i++)
        flags[i] = fields_is_true(json, flag_names[i]);
    for (enum ledger_stage stage = LEDGER_PROPOSED; stage < LEDGER_STAGE_COUNT; stage++)
        if (memcmp(flags, flags_of_stage[stage], sizeof flags) == 0)
            return stage;
    return LEDGER_ENDED;
}

/* The file is a line of JSON and then the plan as it is, which saves every hook parsing it. */
static void read_entry(struct ledger *ledger) {
    struct planlatch_text head = {0}, plan = {0};
    if (file_read(ledger->path, SIZE_MAX, &ledger->contents, NULL))
        plan = file_text(&ledger->contents);
    planlatch_text_next_line(&plan, &head);
    json_decref(ledger->json);
    json_t *json = ledger->json = json_loadb(head.data, head.length, JSON_ALLOW_NUL, NULL);
    ledger->entry = (struct ledger_entry){
        .stage = stage_in(json),
        .request_id = fields_peek(json, "requestId"),
        .tool_use_id = fields_peek(json, "toolUseId"),
        .prompt_id = fields_peek(json, "promptId"),
        .plan = plan,
        .answered_in_dialog = fields_is_true(json, "answeredElsewhere"),
        .keeps_mode = fields_is_true(json, "keepMode"),
        .stopped_turn = fields_is_true(json, "stoppedTurn"),
        .sees_every_tool = fields_is_true(json, "seesEveryTool"),
    };
    planlatch_response_decode_lenient(&ledger->entry.response, json_object_get(json, "response"),
                                      NULL);
}

static bool write_entry(int fd, const struct ledger_entry *entry) {
    json_t *json =
        json_pack("{sb sb sb so}", "answeredElsewhere", entry->answered_in_dialog, "stoppedTurn",
                  entry->stopped_turn, "seesEveryTool", entry->sees_every_tool, "response",
                  planlatch_response_encode(&entry->response));
    for (size_t i = 0; i < COUNT_OF(flag_names); i++)
        fields_put_new(json, flag_names[i], json_boolean(flags_of_stage[entry->stage][i]));
    fields_put_new(json, "keepMode", json_boolean(entry->keeps_mode));
    fields_put_text(json, "requestId", entry->request_id);
    fields_put_text(json, "toolUseId", entry->tool_use_id);
    fields_put_text(json, "promptId", entry->prompt_id);

    return file_write_json_new(fd, json) && file_write_fd(fd, entry->plan);
}

static bool draft_in_place(const char *draft, const struct ledger_entry *entry) {
    AUTO_CLOSE int fd =
        open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, SESSION_FILE_MODE);
    return fd >= 0 && write_entry(fd, entry);
}

/* For a runtime folder that is full: a short link takes no block there. */
static bool draft_as_link(const char *draft, const struct ledger_entry *entry) {
    AUTO_FREE char *folder = planlatch_fallback_dir(NULL);
    if (!folder)
        return false;
    AUTO_FREE char *target = alloc_format("%s/entry-XXXXXX", folder);
    AUTO_CLOSE int fd = mkostemp(target, O_CLOEXEC);
    if (fd < 0)
        return false;
    unlink(draft);
    if (write_entry(fd, entry) && symlink(target, draft) == 0)
        return true;
    unlink(target);
    return false;
}

/* Removes the file that such a link leads to. */
static void remove_target(const char *path) {
    char target[PATH_MAX] = "";
    if (readlink(path, target, sizeof target - 1) > 0)
        unlink(target);
}

static bool store_entry(const struct ledger *ledger, struct planlatch_error *error) {
    AUTO_FREE char *draft = alloc_format("%s.new", ledger->path);
    if (draft_in_place(draft, &ledger->entry) || draft_as_link(draft, &ledger->entry)) {
        remove_target(ledger->path);
        if (rename(draft, ledger->path) == 0)
            return true;
    }
    fail_on(ledger->path, error);
    remove_target(draft);
    unlink(draft);
    return false;
}

int ledger_listen(const struct ledger *ledger) {
    return open(ledger->bell_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

/* Closing it rings. */
static int open_to_ring(const struct ledger *ledger) {
    return open(ledger->bell_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
}

void ledger_remove(const struct ledger *ledger) {
    /* Opened first: once the bell has no name, nobody could ring it for a hook that is arriving. */
    int bell = open_to_ring(ledger);
    remove_target(ledger->path);
    unlink(ledger->path);
    unlink(ledger->bell_path);
    cleanup_descriptor(&bell);
}

static bool step_under_lock(struct ledger *ledger, struct ledger_event event,
                            struct ledger_order *order, struct planlatch_error *error) {
    *order = (struct ledger_order){0};
    ledger->earlier = ledger->entry = (struct ledger_entry){0};
    AUTO_CLOSE int lock = ledger_listen(ledger);
    if (lock < 0)
        return fail_on(ledger->bell_path, error);
    while (flock(lock, LOCK_EX) < 0)
        if (errno != EINTR)
            return fail_on(ledger->bell_path, error);
    read_entry(ledger);
    ledger->earlier = ledger->entry;
    *order = ledger_step(&ledger->entry, event);
    if (!order->store || store_entry(ledger, error))
        return true;
    /* Or the answer to a plan that has ended would be taken for the next one's. */
    if (order->ring || event.kind == LEDGER_PLAN_PROPOSED)
        ledger_remove(ledger);
    return false;
}

json_t *ledger_dialog_answer(const struct ledger *ledger, const char *request_id) {
    const struct ledger_entry *entry = &ledger->entry;
    bool is_known = entry->answered_in_dialog && planlatch_text_is(entry->request_id, request_id);
    return is_known ? planlatch_response_encode(&entry->response) : NULL;
}

bool ledger_feed(struct ledger *ledger, const char *socket, struct ledger_event event,
                 struct ledger_order *order, struct planlatch_error *error) {
    bool stored = step_under_lock(ledger, event, order, error);
    /* A stop that is not on file cannot hold back the calls that came with the plan. */
    if (!stored && ledger->entry.stopped_turn && order->report == LEDGER_REPORT_APPLIED)
        order->report = LEDGER_REPORT_NOTHING;

    struct tell_item plan = {KIND_PLAN, ledger->earlier.request_id.data};
    if (order->report == LEDGER_REPORT_CANCEL) {
        json_auto_t *answer = ledger_dialog_answer(ledger, plan.request_id);
        tell_cancel(socket, plan, answer);
    } else if (order->report != LEDGER_REPORT_NOTHING) {
        tell_confirm(socket, plan, order->failure);
    }
    if (order->ring) {
        int bell = open_to_ring(ledger);
        cleanup_descriptor(&bell);
    }
    return stored;
}
