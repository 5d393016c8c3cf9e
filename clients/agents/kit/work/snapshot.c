#include "snapshot.h"

#include "clients/base/system/file.h"
#include "listing.h"
#include "proto/fields.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "scratch.h"

#include <fcntl.h>
#include <string.h>

#define STORED_BYTES_MAX ((int64_t)32 << 20)
#define BLOCK_BYTES 4096 /* the least that an object takes */
#define READ_TRIES_MAX 200

/* Where not all can be listed, nobody will read thousands, and each costs a file to store. */
#define STORED_OF_FLOOD_MAX 500
#define CROWD_DEPTH_MAX 4

/* A file system's clock may be this coarse, so a file so new can change and keep its stamp. */
#define CLOCK_STEP_MS 2000

/* Some of a listing's files. */
struct choice {
    struct loose_file **files;
    size_t count;
};

static void take_id(struct loose_file *file, const struct entry *entry) {
    free(file->id);
    file->id = alloc_string((struct planlatch_text){entry->id, entry->id_length});
    file->mode = entry->mode;
    file->has_own_id = true;
}

static void reuse_ids(struct listing *listing, const struct git *git) {
    AUTO_MANIFEST struct manifest last = {0};
    if (!listing->count || !manifest_open(&last, git->folder, SNAPSHOT_LAST, NULL))
        return;
    for (struct entry entry; (entry = manifest_next(&last.entries)).path;) {
        struct loose_file *file =
            entry.stamp && entry.id ? listing_find(listing, entry.path) : NULL;
        if (file && file->stamp == entry.stamp && !S_ISDIR(file->status_mode) &&
            file->changed_at < last.heading.taken_at - CLOCK_STEP_MS)
            take_id(file, &entry);
    }
}

/* Adds to each file how many share its folder at that depth. */
static void count_crowds(struct listing *listing, int depth) {
    for (size_t first = 0, end; first < listing->count; first = end) {
        const char *path = listing->loose[first].path, *inside = path;
        for (int i = 0; inside && i < depth; i++)
            inside = strchr(inside, '/') ? strchr(inside, '/') + 1 : NULL;
        for (end = first + 1;
             inside && end < listing->count &&
             strncmp(listing->loose[end].path, path, (size_t)(inside - path)) == 0;)
            end++;
        for (size_t i = first; i < end; i++)
            listing->loose[i].crowd += (uint32_t)(end - first);
    }
}

/* What a build or an install has left comes last: it fills one folder with new files. */
static int compare_claims(const void *left, const void *right) {
    const struct loose_file *a = *(struct loose_file *const *)left,
                            *b = *(struct loose_file *const *)right;
    if (a->is_tracked != b->is_tracked)
        return a->is_tracked ? -1 : 1;
    if (a->crowd != b->crowd && !a->is_tracked)
        return a->crowd < b->crowd ? -1 : 1;
    return a->size != b->size ? (a->size < b->size ? -1 : 1) : a < b ? -1 : a > b;
}

static int compare_places(const void *left, const void *right) {
    const struct loose_file *a = *(struct loose_file *const *)left,
                            *b = *(struct loose_file *const *)right;
    return a < b ? -1 : a > b;
}

static void keep_those_to_read(struct choice *choice) {
    size_t kept = 0;
    for (size_t i = 0; i < choice->count; i++)
        if (!choice->files[i]->gap && !choice->files[i]->has_own_id)
            choice->files[kept++] = choice->files[i];
    choice->count = kept;
}

/* Gives the files to read, and a gap to those that are past the budget. */
static struct choice choose(struct listing *listing) {
    struct choice choice = {(struct loose_file **)alloc_zeroed(listing->count + 1, sizeof(void *)),
                            0};
    for (int depth = 1; depth <= CROWD_DEPTH_MAX; depth++)
        count_crowds(listing, depth);
    for (size_t i = 0; i < listing->count; i++)
        if (listing->loose[i].status_mode)
            choice.files[choice.count++] = &listing->loose[i];
    qsort((void *)choice.files, choice.count, sizeof(void *), compare_claims);
    size_t new_max = choice.count > WORK_FILES_MAX ? STORED_OF_FLOOD_MAX : WORK_FILES_MAX;
    int64_t bytes = 0;
    for (size_t i = 0, count = 0; i < choice.count; i++) {
        struct loose_file *file = choice.files[i];
        int64_t cost = file->size > BLOCK_BYTES ? file->size : BLOCK_BYTES;
        if (S_ISDIR(file->status_mode))
            continue;
        if (file->size > SHOWN_FILE_BYTES_MAX)
            file->gap = GAP_LARGE;
        else if (++count > (file->is_tracked ? WORK_FILES_MAX : new_max) ||
                 bytes + cost > STORED_BYTES_MAX)
            file->gap = GAP_CROWDED;
        else if (S_ISREG(file->status_mode) && faccessat(listing->root, file->path, R_OK, 0) < 0)
            file->gap = GAP_UNREADABLE;
        else
            bytes += cost;
    }
    keep_those_to_read(&choice);
    qsort((void *)choice.files, choice.count, sizeof(void *), compare_places);
    return choice;
}

static void add_paths(struct buffer *out, struct choice choice) {
    for (size_t i = 0; i < choice.count; i++)
        git_add_record(out, choice.files[i]->path);
}

static bool has_filters(const struct git *git) {
    const char *name;
    const json_t *value;
    json_object_foreach (git->config, name, value)
        if (string_after(name, "filter."))
            return true;
    return false;
}

/* Only its filter, such as LFS's or git-crypt's, could make such a file into what git stores. */
static bool leave_out_filtered(struct listing *listing, const struct git *git,
                               struct choice *choice) {
    if (!choice->count || !has_filters(git))
        return true;
    AUTO_BUFFER struct buffer paths = {0};
    add_paths(&paths, *choice);
    git_clear_index(git);
    struct git_run run =
        git_start(git, GIT_FILES, &paths, GIT_WORDS("check-attr", "-z", "--stdin", "filter"));
    while (git_read(&run, '\0')) { /* the path, the attribute and its value */
        struct loose_file *file = listing_find(listing, run.record);
        git_read(&run, '\0');
        if (!git_read(&run, '\0'))
            break;
        AUTO_FREE char *clean = alloc_format("filter.%s.clean", run.record);
        AUTO_FREE char *process = alloc_format("filter.%s.process", run.record);
        if (file && S_ISREG(file->status_mode) &&
            (fields_peek(git->config, clean).length || fields_peek(git->config, process).length))
            file->gap = GAP_FILTERED;
    }
    keep_those_to_read(choice);
    return git_finish(&run);
}

static struct entry entry_of(const struct loose_file *file) {
    struct entry entry = {file->path, .stamp = file->stamp, .mode = file->mode, .gap = file->gap};
    if (!file->gap) {
        entry.id = file->id;
        entry.id_length = (uint8_t)strlen(file->id);
    } else if (!S_ISREG(file->status_mode)) {
        entry.mode = S_ISDIR(file->status_mode) ? MODE_SUBMODULE : MODE_LINK;
    } else {
        entry.mode = file->status_mode & S_IXUSR ? MODE_PROGRAM : MODE_FILE;
    }
    return entry;
}

/* git leaves a file's CRLF alone if the index's version has CRLF too, so it needs that version. */
static void copy_versions_for_crlf(const struct git *git, struct choice choice) {
    AUTO_BUFFER struct buffer ids = {0};
    for (size_t i = 0; i < choice.count; i++) {
        const struct loose_file *file = choice.files[i];
        AUTO_FREE char *path = alloc_format("%s/%s", git->repository->root, file->path);
        AUTO_CONTENTS struct file_contents contents = {0};
        if (S_ISREG(file->mode) && S_ISREG(file->status_mode) &&
            file_read_regular(path, SHOWN_FILE_BYTES_MAX, &contents) &&
            memmem(contents.data, contents.length, "\r\n", 2))
            buffer_add_format(&ids, "%s\n", file->id);
    }
    if (ids.length)
        git_call(git, GIT_OBJECTS, &ids, NULL,
                 GIT_WORDS("pack-objects", "-q", "--window=0", "objects/pack/pack"));
}

/* Our index starts with what the user's has, for the modes that a file system cannot hold. */
static bool add_to_index(const struct git *git, struct choice choice) {
    AUTO_BUFFER struct buffer tracked = {0}, paths = {0};
    for (size_t i = 0; i < choice.count; i++) {
        if (choice.files[i]->is_tracked && !S_ISDIR(choice.files[i]->status_mode)) {
            struct entry entry = entry_of(choice.files[i]);
            entry_add_for_index(&tracked, &entry);
        }
    }
    add_paths(&paths, choice);
    git_clear_index(git);
    return (!tracked.length || git_call(git, GIT_NOTHING, &tracked, NULL,
                                        GIT_WORDS("update-index", "-z", "--index-info"))) &&
           git_call(git, GIT_FILES, &paths, NULL,
                    GIT_WORDS("update-index", "--add", "--remove", "--replace", "-z", "--stdin"));
}

/* git gives up at the first file that it cannot take, so halving finds those. `tries` bounds that.
 */
static bool read_files(struct listing *listing, const struct git *git, struct choice choice,
                       int *tries) {
    if (!choice.count || --*tries < 0)
        return true;
    if (!add_to_index(git, choice)) {
        size_t half = choice.count / 2;
        return git->error->code != PLANLATCH_ERROR_LIMIT &&
               (!half ||
                (read_files(listing, git, (struct choice){choice.files, half}, tries) &&
                 read_files(listing, git, (struct choice){choice.files + half, choice.count - half},
                            tries)));
    }
    AUTO_BUFFER struct buffer stored = {0};
    if (!git_call(git, GIT_NOTHING, NULL, &stored, GIT_WORDS("ls-files", "-z", "-s")))
        return false;
    struct planlatch_text rest = buffer_text(&stored);
    for (struct entry entry; (entry = manifest_next(&rest)).path;) {
        struct loose_file *file = listing_find(listing, entry.path);
        if (file)
            take_id(file, &entry);
    }
    return true;
}

static bool give_ids(struct listing *listing, const struct git *git) {
    reuse_ids(listing, git);
    struct choice choice = choose(listing);
    AUTO_FREE struct loose_file **files = choice.files;
    if (!leave_out_filtered(listing, git, &choice))
        return false;
    copy_versions_for_crlf(git, choice);
    if (!read_files(listing, git, choice, &(int){READ_TRIES_MAX}))
        return false;
    for (size_t i = 0; i < choice.count; i++) {
        if (!files[i]->has_own_id)
            files[i]->gap = S_ISDIR(files[i]->status_mode) ? GAP_INSIDE : GAP_UNREADABLE;
        listing_note_change(listing, files[i]->path); /* it may have changed as it was read */
    }
    return true;
}

static void add_entries(struct buffer *out, const struct listing *listing) {
    struct planlatch_text rest = buffer_text(&listing->clean);
    for (size_t i = 0; i < listing->count; i++) {
        const struct loose_file *file = &listing->loose[i];
        struct planlatch_text before = {rest.data, 0}, after = rest;
        int order = -1;
        for (struct entry entry; order < 0 && (entry = manifest_next(&after)).path;) {
            order = strcmp(entry.path, file->path);
            if (order < 0)
                before.length = (size_t)(after.data - before.data);
            if (order <= 0)
                rest = after;
        }
        buffer_add(out, before);
        if (file->status_mode) {
            struct entry entry = entry_of(file);
            manifest_add(out, &entry);
        }
    }
    buffer_add(out, rest);
}

/* A commit or a checkout leaves no file dirty, but it adds to this log. */
static int64_t last_move_of_head(const struct repository *repository) {
    AUTO_FREE char *log = alloc_format("%s/logs/HEAD", repository->git);
    struct stat status;
    return stat(log, &status) == 0 ? change_time_of(&status) : 0;
}

bool snapshot_take(const struct git *git) {
    int64_t taken_at = planlatch_time_now();
    AUTO_LISTING struct listing listing = {.root = -1};
    if (!listing_take(&listing, git) || !give_ids(&listing, git))
        return false;
    int64_t moved_at = last_move_of_head(git->repository);
    AUTO_FREE char *branch = repository_branch(git->repository);
    AUTO_BUFFER struct buffer out = {0};
    manifest_add_heading(&out, (struct manifest_heading){
                                   taken_at,
                                   moved_at > listing.last_change ? moved_at : listing.last_change,
                                   branch ? branch : ""});
    add_entries(&out, &listing);
    return scratch_write(git->folder, SNAPSHOT_LAST, buffer_text(&out), git->error);
}

bool snapshot_keep(const struct git *git, const char *name) {
    AUTO_FREE char *from = alloc_format("%s/%s", git->folder, SNAPSHOT_LAST);
    AUTO_FREE char *to = alloc_format("%s/%s", git->folder, name);
    AUTO_MANIFEST struct manifest last = {0};
    return link(from, to) == 0 || /* not every file system has links */
           (manifest_open(&last, git->folder, SNAPSHOT_LAST, git->error) &&
            scratch_write(git->folder, name, last.mapped, git->error));
}

bool snapshot_keep_older(const struct git *git, int64_t time, const char *name) {
    AUTO_MANIFEST struct manifest last = {0};
    if (!manifest_open(&last, git->folder, SNAPSHOT_LAST, git->error))
        return false;
    AUTO_BUFFER struct buffer out = {0};
    manifest_add_heading(&out, last.heading);
    for (struct entry entry; (entry = manifest_next(&last.entries)).path;) {
        AUTO_FREE char *path = alloc_format("%s/%s", git->repository->root, entry.path);
        struct stat status;
        if (lstat(path, &status) == 0 && change_time_of(&status) <= time)
            manifest_add(&out, &entry);
    }
    return scratch_write(git->folder, name, buffer_text(&out), git->error);
}

bool snapshot_of_commit(const struct git *git, const char *commit, const char *name) {
    AUTO_BUFFER struct buffer out = {0};
    manifest_add_heading(&out, (struct manifest_heading){.branch = ""});
    return listing_add_tree(&out, git, commit) &&
           scratch_write(git->folder, name, buffer_text(&out), git->error);
}

/* An object's path ends with its id, but for a slash after the second digit. */
static void prune_object(const char *path, void *needed) {
    const char *name = basename(path);
    AUTO_FREE char *id = alloc_format("%.2s%s", name - strlen("00/"), name);
    if (!json_object_get(needed, id))
        unlink(path);
}

static void prune_folder(const char *path, void *needed) {
    scratch_each(path, prune_object, needed);
}

void snapshot_prune(const char *folder, const char *const *names) {
    json_auto_t *needed = json_object();
    for (; *names; names++) {
        AUTO_MANIFEST struct manifest manifest = {0};
        manifest_open(&manifest, folder, *names, NULL);
        for (struct entry entry; (entry = manifest_next(&manifest.entries)).path;)
            if (entry.stamp && entry.id)
                json_object_setn_nocheck(needed, entry.id, entry.id_length, json_true());
    }
    AUTO_FREE char *objects = alloc_format("%s/objects", folder);
    scratch_each(objects, prune_folder, needed);
}
