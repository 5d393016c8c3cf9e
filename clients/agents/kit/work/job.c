#include "job.h"

#include "clients/base/system/file.h"
#include "creation.h"
#include "patches.h"
#include "plan_paths.h"
#include "proto/fields.h"
#include "proto/items/raw_bytes.h"
#include "proto/support/alloc.h"
#include "proto/support/auto_client.h"
#include "proto/text.h"
#include "scratch.h"
#include "snapshot.h"

#include <inttypes.h>
#include <limits.h>
#include <planlatch/framing.h>
#include <stdarg.h>
#include <string.h>

#define ATTACH_TIMEOUT_MS 20000
#define NOTES_MAX 10

#define START_PREFIX "start-"
#define WORK_PREFIX "work-"

static char *name_of(const char *prefix, const json_t *span) {
    return alloc_format("%s%" JSON_INTEGER_FORMAT, prefix, fields_peek_integer(span, "serial"));
}

static char *git_folder_of(const struct repository *repository, const char *scratch) {
    return alloc_format("%s/%" PRIx64, scratch,
                        stamp_add((uint64_t)creation_time_of_worktree(repository->git),
                                  repository->root, strlen(repository->root)));
}

static bool was_made_during(const struct git *git, const json_t *span) {
    return creation_is_after(git->repository, fields_peek_integer(span, "at"));
}

/* After `git init`, only the files' times tell what was there before. */
static bool was_initialised_during(const struct git *git, const json_t *span) {
    return !creation_time_of_worktree(git->repository->git) && was_made_during(git, span);
}

/* A span that has no start here yet gets a new snapshot for one. But a worktree or a clone that was
 * made during the span started as its first commit. */
static bool take_snapshots(const struct git *git, const json_t *job) {
    bool has_snapshot = fields_is(job, "act", JOB_END);
    if (has_snapshot && !snapshot_take(git))
        return false;
    for (const char *const *kind = GIT_WORDS("task", "turn"); *kind; kind++) {
        const json_t *span = json_object_get(job, *kind);
        AUTO_FREE char *name = name_of(START_PREFIX, span);
        AUTO_FREE char *path = alloc_format("%s/%s", git->folder, name);
        if (access(path, F_OK) == 0)
            continue;
        AUTO_FREE char *commit =
            was_made_during(git, span) ? creation_commit(git->repository) : NULL;
        if (commit && snapshot_of_commit(git, commit, name))
            continue;
        if (!has_snapshot && !snapshot_take(git))
            return false;
        has_snapshot = true;
        if (!(was_initialised_during(git, span)
                  ? snapshot_keep_older(git, fields_peek_integer(span, "at"), name)
                  : snapshot_keep(git, name)))
            return false;
    }
    return true;
}

__attribute__((format(printf, 2, 3))) static void add_note(json_t *notes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char note[1024];
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    json_array_append_new(notes, raw_bytes_encode(planlatch_text_of(note)));
}

/* A span with its first snapshot. */
struct start {
    const json_t *span;
    struct manifest manifest;
};

static void start_close(struct start *start) {
    manifest_close(&start->manifest);
}

static bool start_open(struct start *start, const struct git *git, const json_t *span) {
    AUTO_FREE char *name = name_of(START_PREFIX, span);
    start->span = span;
    return manifest_open(&start->manifest, git->folder, name, git->error);
}

static bool is_sure(const struct start *start) {
    return !fields_is_true(start->span, "isLate") &&
           start->manifest.heading.last_change <= fields_peek_integer(start->span, "at");
}

struct worktree_search {
    const char *root;
    int64_t since;
    json_t *notes;
};

/* Some agents make one inside the project and work there, with no change of their own folder. */
static void note_new_worktree(const char *git_folder, void *context) {
    const struct worktree_search *search = context;
    AUTO_FREE char *path = alloc_format("%s/gitdir", git_folder);
    AUTO_CONTENTS struct file_contents link = {0};
    if (creation_time_of_worktree(git_folder) <= search->since ||
        json_array_size(search->notes) >= NOTES_MAX || !file_read_regular(path, PATH_MAX, &link))
        return;
    const char *inside = string_after(string_after(link.data, search->root), "/");
    const char *end = inside ? strrchr(inside, '/') : NULL;
    if (end)
        add_note(search->notes, "A worktree has been made in %.*s. Its changes are not shown.",
                 (int)(end - inside), inside);
}

static json_t *make_notes(const struct git *git, const struct start *task, const struct start *turn,
                          const struct manifest *end, struct differences changes) {
    json_t *notes = json_array();
    if (fields_is_true(task->span, "isLate"))
        add_note(notes,
                 "The start is not sure: planlatch first heard of this session in the middle "
                 "of a turn, so earlier edits may be missing.");
    else if (!is_sure(task) && was_initialised_during(git, task->span))
        add_note(notes, "The repository was made during this task. So each file that has changed "
                        "shows as new, and none as deleted.");
    else if (!is_sure(task))
        add_note(notes, "The start is not sure: files changed before planlatch had recorded it, so "
                        "the first edits may be missing.");
    else if (!is_sure(turn))
        add_note(notes, "The start of the last turn is not sure, so its first edits may show only "
                        "among the whole task's.");
    AUTO_REPOSITORY struct repository first = {0};
    const char *folder = fields_peek(task->span, "folder").data, *root = git->repository->root;
    if (!repository_find(&first, folder) || strcmp(first.root, root) != 0)
        add_note(notes, "The agent has moved from %s to %s. Only the changes there are shown.",
                 first.root ? first.root : folder, root);
    const char *before = task->manifest.heading.branch, *now = end->heading.branch;
    if (*before && *now && strcmp(before, now) != 0)
        add_note(notes,
                 "The branch has changed from %s to %s. What differs between them is shown "
                 "too.",
                 before, now);
    AUTO_FREE char *worktrees = alloc_format("%s/worktrees", git->repository->shared);
    scratch_each(worktrees, note_new_worktree,
                 &(struct worktree_search){root, fields_peek_integer(task->span, "at"), notes});
    for (size_t i = 0; i < changes.count && json_array_size(notes) < NOTES_MAX; i++)
        if (difference_is_inside(&changes.all[i]))
            add_note(notes,
                     "Uncommitted changes inside %s, which is a repository of its own, are "
                     "not shown.",
                     difference_path(&changes.all[i]));
    return notes;
}

static bool is_named(struct plan_paths *paths, const json_t *file, const char *member) {
    AUTO_FREE char *path = NULL;
    size_t length;
    FILE *out = alloc_check(open_memstream(&path, &length));
    raw_bytes_write(out, fields_peek(file, member));
    fclose(out);
    return length && plan_paths_take_changed(paths, path);
}

static void mark_files(struct plan_paths *paths, const json_t *diff) {
    size_t i;
    json_t *file;
    json_array_foreach (json_object_get(diff, "files"), i, file)
        fields_put_new(
            file, "inPlan",
            json_boolean(is_named(paths, file, "path") || is_named(paths, file, "oldPath")));
}

static void compare_with_plan(json_t *work, const struct start *task, struct differences changes) {
    const char *given = fields_peek(task->span, "folder").data;
    AUTO_REPOSITORY struct repository repository = {0};
    AUTO_FREE char *folder = realpath(given, NULL);
    repository_find(&repository, given);
    struct plan_paths *paths =
        plan_paths_new(fields_peek(task->span, "plan"), repository.root ? repository.root : given,
                       folder ? folder : given);
    for (size_t i = 0; i < changes.count; i++)
        plan_paths_take_changed(paths, difference_path(&changes.all[i]));
    struct planlatch_text rest = task->manifest.entries;
    for (struct entry entry; (entry = manifest_next(&rest)).path;)
        plan_paths_take_present(paths, entry.path);
    fields_put_new(work, "untouched", plan_paths_untouched(paths));
    fields_put_text(work, "planRequestId", fields_peek(task->span, "planRequestId"));
    mark_files(paths, json_object_get(work, "task"));
    mark_files(paths, json_object_get(work, "turn"));
    plan_paths_free(paths);
}

static bool add_turn(json_t *work, const struct git *git, const struct start *turn,
                     const struct manifest *end) {
    AUTO_DIFFERENCES struct differences changes =
        differences_between(&turn->manifest, end, git->repository->root);
    json_auto_t *diff = patches_make(git, changes);
    if (diff && !json_equal(diff, json_object_get(work, "task")))
        json_object_set(work, "turn", diff);
    return diff != NULL;
}

static json_t *make_work(const struct git *git, const json_t *job) {
    CLEANUP(start_close) struct start task = {0}, turn = {0};
    AUTO_MANIFEST struct manifest end = {0};
    if (!start_open(&task, git, json_object_get(job, "task")) ||
        !start_open(&turn, git, json_object_get(job, "turn")) ||
        !manifest_open(&end, git->folder, SNAPSHOT_LAST, git->error))
        return NULL;
    AUTO_DIFFERENCES struct differences changes =
        differences_between(&task.manifest, &end, git->repository->root);
    bool has_plan = json_object_get(task.span, "plan");
    json_auto_t *work = json_pack("{so ss so}", "task", patches_make(git, changes), "since",
                                  has_plan ? "plan" : "prompt", "sinceAt",
                                  planlatch_time_encode(fields_peek_integer(task.span, "at")));
    if (!work || (!planlatch_text_equal(task.manifest.entries, turn.manifest.entries) &&
                  !add_turn(work, git, &turn, &end)))
        return NULL;
    patches_fit(json_object_get(work, "task"), json_object_get(work, "turn"));
    fields_put_text(work, "root", planlatch_text_of(git->repository->root));
    fields_put_new(work, "notes", make_notes(git, &task, &turn, &end, changes));
    if (has_plan)
        compare_with_plan(work, &task, changes);
    return TAKE(work);
}

json_t *job_no_diff(const char *cause) {
    AUTO_FREE char *sentence = alloc_format("planlatch could not read the changes: %s.", cause);
    return json_pack("{so}", "whyNoDiff", raw_bytes_encode(planlatch_text_of(sentence)));
}

static void look(const json_t *job, const char *scratch) {
    struct planlatch_error error = {0};
    AUTO_REPOSITORY struct repository repository = {0};
    AUTO_GIT struct git git = {0};
    AUTO_FREE char *folder = repository_find(&repository, fields_peek(job, "folder").data)
                                 ? git_folder_of(&repository, scratch)
                                 : NULL;
    if (!folder)
        planlatch_fail(&error, PLANLATCH_ERROR_SYSTEM, "the repository has gone");
    bool ok = folder && git_open(&git, &repository, folder, &error) && take_snapshots(&git, job);
    if (!fields_is(job, "act", JOB_END))
        return;
    json_auto_t *work = ok ? make_work(&git, job) : NULL;
    if (!work)
        work = job_no_diff(error.message);
    AUTO_FREE char *text = alloc_json(work);
    AUTO_FREE char *name = name_of(WORK_PREFIX, json_object_get(job, "turn"));
    scratch_write(scratch, name, planlatch_text_of(text), NULL);
}

static bool send_new(struct planlatch_client *client, const json_t *job, json_t *work,
                     struct planlatch_error *error) {
    json_auto_t *result = planlatch_client_call(
        client, "item.attach",
        json_pack("{sO so}", "requestId", json_object_get(job, "requestId"), "work", work),
        ATTACH_TIMEOUT_MS, error);
    return result != NULL;
}

static bool attach(const json_t *job, const char *scratch, const char *socket) {
    AUTO_FREE char *name = name_of(WORK_PREFIX, json_object_get(job, "turn"));
    AUTO_FREE char *path = alloc_format("%s/%s", scratch, name);
    AUTO_CONTENTS struct file_contents text = {0};
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    json_t *work = client && file_read(path, PLANLATCH_LINE_MAX, &text, NULL)
                       ? json_loadb(text.data, text.length, JSON_ALLOW_NUL, NULL)
                       : NULL;
    struct planlatch_error error;
    /* A daemon that is only slow will still take it, and one that is back gets it again. */
    return work &&
           (send_new(client, job, work, &error) || error.code == PLANLATCH_ERROR_UNREACHABLE ||
            send_new(client, job,
                     json_pack("{ss++}", "whyNoDiff",
                               "The daemon refused the diff: ", error.message, "."),
                     NULL));
}

bool job_do(const json_t *job, const char *scratch, const char *socket) {
    if (fields_is(job, "act", JOB_ATTACH))
        return attach(job, scratch, socket);
    look(job, scratch);
    return true;
}

static void remove_if_old(const char *path, void *kept) {
    const char *name = basename(path);
    if (!string_after(name, START_PREFIX) && !string_after(name, WORK_PREFIX))
        return;
    for (const char *const *each = (const char *const *)kept; *each; each++)
        if (strcmp(name, *each) == 0)
            return;
    unlink(path);
}

void job_tidy_after(const json_t *job, const char *scratch) {
    AUTO_REPOSITORY struct repository repository = {0};
    if (!fields_is(job, "act", JOB_END) ||
        !repository_find(&repository, fields_peek(job, "folder").data))
        return;
    AUTO_FREE char *folder = git_folder_of(&repository, scratch);
    AUTO_FREE char *task = name_of(START_PREFIX, json_object_get(job, "task"));
    AUTO_FREE char *turn = name_of(START_PREFIX, json_object_get(job, "turn"));
    AUTO_FREE char *work = name_of(WORK_PREFIX, json_object_get(job, "turn"));
    scratch_each(scratch, remove_if_old, (void *)GIT_WORDS(work));
    scratch_each(folder, remove_if_old, (void *)GIT_WORDS(task, turn));
    snapshot_prune(folder, GIT_WORDS(task, turn, SNAPSHOT_LAST));
}
