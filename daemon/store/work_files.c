#include "work_files.h"

#include "proto/items/digest.h"
#include "proto/support/alloc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static char *folder_of(const struct database *database) {
    const char *path = sqlite3_db_filename(database->handle, "main");
    return alloc_format("%.*s/work", (int)(strrchr(path, '/') - path), path);
}

static char *path_of(const struct database *database, int64_t seq) {
    AUTO_FREE char *folder = folder_of(database);
    return alloc_format("%s/%" PRId64, folder, seq);
}

bool work_files_save(struct database *database, int64_t seq, struct planlatch_text text) {
    AUTO_FREE char *folder = folder_of(database);
    AUTO_FREE char *path = path_of(database, seq);
    AUTO_FREE char *partial = alloc_format("%s/new", folder);
    mkdir(folder, S_IRWXU);
    errno = ENOSPC; /* a short write sets none */
    AUTO_CLOSE int fd = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd >= 0 && write(fd, text.data, text.length) == (ssize_t)text.length &&
        rename(partial, path) == 0)
        return true;
    planlatch_fail(database->error, PLANLATCH_ERROR_NOT_STORED, "the diff could not be stored: %s",
                   strerror(errno));
    unlink(partial);
    return false;
}

static char *read_text(const char *path, size_t length) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    AUTO_FREE char *text = alloc_zeroed(length + 1, 1);
    return fd >= 0 && read(fd, text, length) == (ssize_t)length ? TAKE(text) : NULL;
}

static const char *why_none(const struct item *item) {
    const json_t *work = json_object_get(item->record, "work");
    if (fields_peek(work, "whyNoDiff").data)
        return fields_peek(work, "whyNoDiff").data;
    if (!work)
        return "Its agent sent none.";
    if (item_state(item) != PLANLATCH_STATE_PENDING)
        return "A diff is kept only while its turn waits.";
    return fields_is_true(work, "pending") ? "It has not arrived yet." : NULL;
}

char *work_files_load(struct database *database, const struct item *item) {
    const char *why = why_none(item);
    AUTO_FREE char *path = path_of(database, item->seq);
    AUTO_FREE char *text = why ? NULL : read_text(path, item_work_bytes(item));
    json_auto_t *digest = text ? digest_of_text(planlatch_text_of(text)) : NULL;
    if (json_equal(digest, json_object_get(json_object_get(item->record, "work"), "digest")))
        return TAKE(text);
    planlatch_fail(database->error, PLANLATCH_ERROR_NOT_FOUND, "this %s has no diff. %s",
                   kind_noun(item_kind(item)), why ? why : "The stored one was damaged.");
    return NULL;
}

void work_files_remove(struct database *database, int64_t seq) {
    AUTO_FREE char *path = path_of(database, seq);
    unlink(path);
}

void work_files_sweep(struct database *database) {
    AUTO_FREE char *folder = folder_of(database);
    DIR *files = opendir(folder);
    if (!files)
        return;
    for (const struct dirent *file; (file = readdir(files));)
        if (!database_count(database,
                            "SELECT count(*) FROM items WHERE seq = ?1 AND state = 'pending' AND "
                            "iif(json_valid(record), json_extract(record, '$.work.bytes'), 0)",
                            SQL_VALUES(sql_string(file->d_name))))
            unlinkat(dirfd(files), file->d_name, 0);
    closedir(files);
}
