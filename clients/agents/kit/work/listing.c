#include "listing.h"

#include "proto/support/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#define LOOSE_FILES_MAX 1000000

static struct loose_file *add_loose(struct listing *listing, const char *path, size_t length) {
    if (!listing->loose || listing->count == listing->capacity) {
        listing->capacity = listing->capacity ? listing->capacity * 2 : 64;
        listing->loose =
            alloc_check(reallocarray(listing->loose, listing->capacity, sizeof *listing->loose));
    }
    struct loose_file *file = &listing->loose[listing->count++];
    *file = (struct loose_file){.path = alloc_string((struct planlatch_text){path, length})};
    return file;
}

/* `tag` is H for a file, S outside a sparse checkout, M in a conflict, and lower case if it is
 * assumed unchanged. A changed file comes once more, with C. */
static void take_tracked(struct listing *listing, char tag, struct planlatch_text record) {
    struct planlatch_text rest = record;
    struct entry entry = manifest_next(&rest);
    bool is_absent = toupper(tag) == 'S' &&
                     (S_ISDIR(entry.mode) || faccessat(listing->root, entry.path, F_OK, 0) < 0);
    if (is_absent || (tag == 'H' && entry.mode != MODE_SUBMODULE)) {
        buffer_add(&listing->clean, record);
        return;
    }
    struct loose_file *file = listing->count ? &listing->loose[listing->count - 1] : NULL;
    if (!file || strcmp(file->path, entry.path) != 0) {
        file = add_loose(listing, entry.path, strlen(entry.path));
        file->id = alloc_string((struct planlatch_text){entry.id, entry.id_length});
        file->mode = entry.mode;
        file->is_tracked = true;
    }
    file->has_own_id = tag == 'H';
}

/* A sparse index has one entry for a whole folder. git would write objects to spell that out, so
 * this reads the folder's tree. */
static bool expand_sparse_folders(struct listing *listing, const struct git *git) {
    AUTO_BUFFER struct buffer folders = {0}, tree = {0}, files = {0}, whole = {0};
    struct planlatch_text rest = buffer_text(&listing->clean);
    size_t number = 0;
    for (struct entry entry; (entry = manifest_next(&rest)).path;)
        if (S_ISDIR(entry.mode))
            buffer_add_format(&folders, "040000 tree %.*s\t%09zu\n", entry.id_length, entry.id,
                              number++);
    if (!git_call(git, GIT_NOTHING, &folders, &tree, GIT_WORDS("mktree", "--missing")))
        return false;
    buffer_cut(&tree, tree.length - 1);
    if (!listing_add_tree(&files, git, tree.data))
        return false;
    struct planlatch_text inner = buffer_text(&files);
    struct entry file = manifest_next(&inner);
    rest = buffer_text(&listing->clean);
    number = 0;
    for (struct entry entry; (entry = manifest_next(&rest)).path; number += S_ISDIR(entry.mode)) {
        if (!S_ISDIR(entry.mode))
            manifest_add(&whole, &entry);
        for (; S_ISDIR(entry.mode) && file.path && strtoull(file.path, NULL, 10) == number;
             file = manifest_next(&inner)) {
            AUTO_FREE char *path = alloc_format("%s%s", entry.path, strchr(file.path, '/') + 1);
            file.path = path;
            manifest_add(&whole, &file);
        }
    }
    buffer_cut(&listing->clean, 0);
    buffer_add(&listing->clean, buffer_text(&whole));
    return true;
}

bool listing_add_tree(struct buffer *out, const struct git *git, const char *id) {
    struct git_run run = git_start(git, GIT_OBJECTS, NULL, GIT_WORDS("ls-tree", "-r", "-z", id));
    while (git_read(&run, '\0') && !run.record[run.length - 1]) { /* MODE TYPE ID\tPATH */
        char *path = run.record;
        const char *mode = strsep(&path, " ");
        strsep(&path, " ");
        const char *own_id = strsep(&path, "\t");
        buffer_add_format(out, "%s %s 0\t%s%c", mode, own_id, path, '\0');
    }
    return git_finish(&run);
}

static bool read_names(struct listing *listing, const struct git *git) {
    bool is_sparse = git_config_is_true(git, "index.sparse");
    /* Side by side, since each takes about half of what `git status` does. */
    struct git_run others = git_start(git, GIT_FILES | GIT_INDEX, NULL,
                                      GIT_WORDS("ls-files", "-z", "-o", "--exclude-standard"));
    struct git_run tracked =
        git_start(git, GIT_FILES | GIT_INDEX | (is_sparse ? GIT_SPARSE : 0), NULL,
                  GIT_WORDS("ls-files", "-z", "-s", "-v", "-m", is_sparse ? "--sparse" : NULL));
    while (git_read(&tracked, '\0') && !tracked.record[tracked.length - 1])
        take_tracked(listing, tracked.record[0],
                     (struct planlatch_text){tracked.record + 2, tracked.length - 2});
    while (listing->count < LOOSE_FILES_MAX && git_read(&others, '\0') && others.length > 1)
        add_loose(listing, others.record,
                  others.length - 1 - (others.record[others.length - 2] == '/'));
    bool has_tracked = git_finish(&tracked), has_others = git_finish(&others);
    if (listing->count >= LOOSE_FILES_MAX)
        return planlatch_fail(git->error, PLANLATCH_ERROR_LIMIT,
                              "a million files or more are new or changed, and not ignored");
    return has_tracked && has_others && (!is_sparse || expand_sparse_folders(listing, git));
}

void listing_note_change(struct listing *listing, const char *path) {
    AUTO_FREE char *nearest = alloc_format("./%s", path);
    struct stat status = {0};
    while (fstatat(listing->root, nearest, &status, AT_SYMLINK_NOFOLLOW) < 0 &&
           strchr(nearest, '/'))
        *strrchr(nearest, '/') = '\0';
    if (change_time_of(&status) > listing->last_change)
        listing->last_change = change_time_of(&status);
}

/* 0 if nothing in it is uncommitted. `git status` would run git there, with the config there. */
static uint64_t stamp_of_inside(struct listing *outer, const struct git *outer_git,
                                const struct repository *repository) {
    AUTO_FREE char *folder = alloc_format("%s/inner", outer_git->folder);
    AUTO_GIT struct git git = {0};
    AUTO_LISTING struct listing listing = {.root = -1};
    if (!git_open(&git, repository, folder, NULL) || !listing_take(&listing, &git))
        return 0;
    uint64_t stamp = 0;
    for (const struct loose_file *file = listing.loose; file < listing.loose + listing.count;
         file++)
        if (!file->has_own_id || file->stamp)
            stamp = stamp_add(stamp ^ file->stamp, file->path, strlen(file->path));
    if (listing.last_change > outer->last_change)
        outer->last_change = listing.last_change;
    return stamp;
}

/* A folder counts only as a submodule, and another worktree of this repository is none. */
static void look_at_folder(struct listing *listing, const struct git *git,
                           struct loose_file *file) {
    AUTO_FREE char *path = alloc_format("%s/%s", git->repository->root, file->path);
    AUTO_REPOSITORY struct repository inner = {0};
    if (repository_open(&inner, path) && strcmp(inner.shared, git->repository->shared) != 0)
        file->stamp = stamp_of_inside(listing, git, &inner);
    else if (file->mode == MODE_SUBMODULE)
        file->has_own_id = true; /* it is not checked out */
    else
        file->status_mode = 0;
}

static void look_at(struct listing *listing, const struct git *git, struct loose_file *file) {
    struct stat status;
    if (fstatat(listing->root, file->path, &status, AT_SYMLINK_NOFOLLOW) < 0) {
        file->status_mode = errno == EACCES ? S_IFREG : 0;
        file->has_own_id = false;
        listing_note_change(listing, file->path);
    } else if (S_ISDIR(status.st_mode)) {
        file->status_mode = S_IFDIR;
        look_at_folder(listing, git, file);
    } else if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) {
        file->status_mode = status.st_mode;
        file->stamp = stamp_of_status(&status);
        file->size = status.st_size;
        file->changed_at = change_time_of(&status);
        if (file->changed_at > listing->last_change)
            listing->last_change = file->changed_at;
    }
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

struct loose_file *listing_find(const struct listing *listing, const char *path) {
    return listing->count ? bsearch((const void *)&path, listing->loose, listing->count,
                                    sizeof *listing->loose, compare_paths)
                          : NULL;
}

/* Where a link has taken the place of a folder, git finds that folder's files through it. */
static void drop_files_behind_links(struct listing *listing) {
    json_auto_t *links = json_object();
    for (const struct loose_file *file = listing->loose; file < listing->loose + listing->count;
         file++)
        if (S_ISLNK(file->status_mode) && !file->is_tracked)
            json_object_set_nocheck(links, file->path, json_true());
    struct planlatch_text rest = buffer_text(&listing->clean);
    size_t count = listing->count;
    for (struct entry entry; json_object_size(links) && (entry = manifest_next(&rest)).path;) {
        const char *slash = strchr(entry.path, '/');
        while (slash && !json_object_getn(links, entry.path, (size_t)(slash - entry.path)))
            slash = strchr(slash + 1, '/');
        struct loose_file *file =
            slash ? listing_find(&(struct listing){.loose = listing->loose, .count = count},
                                 entry.path)
                  : NULL;
        if (file)
            file->status_mode = 0;
        else if (slash)
            add_loose(listing, entry.path, strlen(entry.path));
    }
}

static void sort(struct listing *listing) {
    if (listing->count)
        qsort(listing->loose, listing->count, sizeof *listing->loose, compare_paths);
}

bool listing_take(struct listing *listing, const struct git *git) {
    const char *root = git->repository->root;
    *listing = (struct listing){.root = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (listing->root < 0)
        return planlatch_fail(git->error, PLANLATCH_ERROR_SYSTEM, "cannot read %s: %s", root,
                              strerror(errno));
    if (!read_names(listing, git))
        return false;
    sort(listing);
    for (size_t i = 0; i < listing->count; i++)
        look_at(listing, git, &listing->loose[i]);
    size_t count = listing->count;
    drop_files_behind_links(listing);
    if (listing->count != count)
        sort(listing);
    return true;
}

void listing_deinit(struct listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        free(listing->loose[i].path);
        free(listing->loose[i].id);
    }
    free(listing->loose);
    buffer_deinit(&listing->clean);
    if (listing->root >= 0)
        close(listing->root);
}
