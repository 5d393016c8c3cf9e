#include "ledger.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <planlatch/framing.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#define PRIVATE (S_IRUSR | S_IWUSR)

static bool fail_on(const char *path, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot use %s: %s", path,
                          strerror(errno));
}

/* A subagent shares its parent's session id, but has plans of its own. */
static char *file_name_of(const json_t *event) {
    const char *session = fields_peek(event, "session_id").data;
    const char *subagent = fields_peek(event, "agent_id").data;
    char *name = alloc_format("%.100s_%.100s", session ? session : "", subagent ? subagent : "");
    for (char *byte = name; *byte; byte++)
        if (!isalnum((unsigned char)*byte) && *byte != '-')
            *byte = '_';
    return name;
}

/* Takes over `base`. */
static char *writable_folder_in(char *base, struct planlatch_error *error) {
    AUTO_FREE char *folder = base ? alloc_format("%s/claude-code", base) : NULL;
    free(base);
    bool usable = folder && planlatch_make_dirs(folder, error) &&
                  (access(folder, W_OK) == 0 || fail_on(folder, error));
    return usable ? TAKE(folder) : NULL;
}

bool ledger_open(struct ledger *ledger, const json_t *event, bool create,
                 struct planlatch_error *error) {
    if (!fields_peek(event, "session_id").length)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the event has no session_id");
    /* A sandbox may inherit XDG_RUNTIME_DIR without being able to write there. */
    AUTO_FREE char *folder = writable_folder_in(planlatch_runtime_dir(error), error);
    if (!folder)
        folder = writable_folder_in(planlatch_fallback_dir(error), error);
    if (!folder)
        return false;
    AUTO_FREE char *name = file_name_of(event);
    ledger->path = alloc_format("%s/%s.entry", folder, name);
    ledger->bell_path = alloc_format("%s/%s.bell", folder, name);
    bool exists = create ? mkfifo(ledger->bell_path, PRIVATE) == 0 || errno == EEXIST
                         : access(ledger->bell_path, F_OK) == 0;
    return exists || fail_on(ledger->bell_path, error);
}

void ledger_deinit(struct ledger *ledger) {
    cleanup_descriptor(&ledger->bell);
    json_decref(ledger->json);
    file_contents_deinit(&ledger->contents);
    free(ledger->path);
    free(ledger->bell_path);
    *ledger = LEDGER_INIT;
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
        .request_id = fields_peek(json, "requestId"),
        .tool_use_id = fields_peek(json, "toolUseId"),
        .plan = plan,
        .claimed = json_is_true(json_object_get(json, "claimed")),
        .answered = json_is_true(json_object_get(json, "answered")),
        .ended = json_is_true(json_object_get(json, "ended")),
        .applied = json_is_true(json_object_get(json, "applied")),
        .answered_elsewhere = json_is_true(json_object_get(json, "answeredElsewhere")),
    };
    planlatch_response_decode_lenient(&ledger->entry.response, json_object_get(json, "response"),
                                      NULL);
}

bool ledger_lock(struct ledger *ledger, struct planlatch_error *error) {
    cleanup_descriptor(&ledger->bell);
    ledger->bell = open(ledger->bell_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (ledger->bell < 0 || flock(ledger->bell, LOCK_EX) < 0)
        return fail_on(ledger->bell_path, error);
    read_entry(ledger);
    return true;
}

void ledger_unlock(struct ledger *ledger) {
    flock(ledger->bell, LOCK_UN);
}

bool ledger_write(struct ledger *ledger, const struct ledger_entry *entry,
                  struct planlatch_error *error) {
    json_auto_t *json =
        json_pack("{sb sb sb sb so}", "claimed", entry->claimed, "answered", entry->answered,
                  "ended", entry->ended, "answeredElsewhere", entry->answered_elsewhere, "response",
                  planlatch_response_encode(&entry->response));
    fields_put(json, "applied", json_boolean(entry->applied));
    fields_put_text(json, "requestId", entry->request_id);
    fields_put_text(json, "toolUseId", entry->tool_use_id);

    struct planlatch_text head;
    AUTO_FREE char *line = alloc_check(planlatch_message_dump(json, &head.length));
    head.data = line;
    AUTO_FREE char *draft = alloc_format("%s.new", ledger->path);
    AUTO_CLOSE int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, PRIVATE);
    if (fd >= 0 && file_write_fd(fd, head) && file_write_fd(fd, entry->plan) &&
        rename(draft, ledger->path) == 0)
        return true;
    fail_on(ledger->path, error);
    unlink(draft);
    return false;
}

void ledger_ring(const struct ledger *ledger) {
    int bell = open(ledger->bell_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    cleanup_descriptor(&bell);
}

void ledger_remove(const struct ledger *ledger) {
    /* Opened first: once the bell has no name, nobody could ring it for a hook that is arriving. */
    int bell = open(ledger->bell_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    unlink(ledger->path);
    unlink(ledger->bell_path);
    cleanup_descriptor(&bell);
}
