#include "file.h"

#include "proto/support/alloc.h"
#include "proto/support/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <planlatch/framing.h>
#include <planlatch/paths.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>

void file_contents_deinit(struct file_contents *contents) {
    free(contents->data);
    *contents = (struct file_contents){0};
}

struct planlatch_text file_text(const struct file_contents *contents) {
    return (struct planlatch_text){contents->data, contents->length};
}

static bool fail_to_read(const char *name, struct planlatch_error *error) {
    int cause = errno;
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot read %s: %s", name, strerror(cause));
    errno = cause;
    return false;
}

/* A descriptor that another program handed over may be non-blocking. */
static bool can_retry(int fd, short events) {
    return errno == EINTR || (errno == EAGAIN && poll(&(struct pollfd){fd, events, 0}, 1, -1));
}

bool file_read_fd(int fd, const char *name, size_t limit, struct file_contents *contents,
                  struct planlatch_error *error) {
    file_contents_deinit(contents);
    for (size_t capacity = 0; contents->length <= limit;) {
        if (contents->length == capacity) {
            capacity = capacity ? capacity * 2 : 16384;
            contents->data = alloc_check(realloc(contents->data, capacity + 1));
        }
        ssize_t count = read(fd, contents->data + contents->length, capacity - contents->length);
        if (count < 0 && !can_retry(fd, POLLIN))
            return fail_to_read(name, error);
        contents->length += count < 0 ? 0 : (size_t)count;
        contents->data[contents->length] = '\0';
        if (count == 0)
            return true;
    }
    planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "%s is larger than the limit of %zu MiB", name,
                   limit >> 20);
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, struct file_contents *contents,
               struct planlatch_error *error) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd < 0 ? fail_to_read(path, error) : file_read_fd(fd, path, limit, contents, error);
}

bool file_read_regular(const char *path, size_t limit, struct file_contents *contents) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           file_read_fd(fd, path, limit, contents, NULL);
}

json_t *file_read_json(const char *path) {
    AUTO_CONTENTS struct file_contents contents = {0};
    if (!file_read_regular(path, PLANLATCH_LINE_MAX, &contents))
        return NULL;
    return planlatch_json_parse(contents.data, contents.length, JSON_DECODE_INT_AS_REAL, NULL);
}

bool file_write_fd(int fd, struct planlatch_text text) {
    for (size_t written = 0; written < text.length;) {
        ssize_t count = write(fd, text.data + written, text.length - written);
        if (count < 0 && !can_retry(fd, POLLOUT))
            return false;
        written += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

bool file_write_json_new(int fd, json_t *json) {
    size_t length;
    AUTO_FREE char *line = alloc_check(planlatch_message_dump(json, &length));
    json_decref(json);
    return file_write_fd(fd, (struct planlatch_text){line, length});
}

bool file_fail_to_change(const char *path, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot change %s: %s", path,
                          strerror(errno));
}

/* `old` is NULL for a new file. */
static bool write_draft(int fd, struct planlatch_text text, const struct stat *old) {
    if (old && geteuid() == 0 && fchown(fd, old->st_uid, old->st_gid) < 0)
        return false;
    if (old && fchmod(fd, old->st_mode & 0777) < 0)
        return false;
    if (!file_write_fd(fd, text))
        return false;
    return fsync(fd) == 0;
}

/* The room is taken first, so that a full disk leaves the old text. */
static bool write_over(const char *path, struct planlatch_text text) {
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0 || (!linux_allocate(fd, 0, (off_t)text.length, false) && errno == ENOSPC))
        return false;
    return file_write_fd(fd, text) && ftruncate(fd, (off_t)text.length) == 0 && fsync(fd) == 0;
}

bool file_replace(const char *path, struct planlatch_text text, struct planlatch_error *error) {
    AUTO_FREE char *folder = alloc_format("%s", path);
    if (!planlatch_make_dirs(dirname(folder), error))
        return false;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && access(path, W_OK) < 0)
        return file_fail_to_change(path, error);
    if (exists && status.st_nlink > 1)
        return write_over(path, text) || file_fail_to_change(path, error);
    AUTO_FREE char *draft = alloc_format("%s.XXXXXX", path);
    AUTO_CLOSE int fd = mkstemp(draft);
    if (fd < 0)
        return file_fail_to_change(path, error);
    if (write_draft(fd, text, exists ? &status : NULL) && rename(draft, path) == 0)
        return true;
    bool ok = (errno == EBUSY && write_over(path, text)) || file_fail_to_change(path, error);
    unlink(draft);
    return ok;
}

bool file_create_unless_there(const char *path, struct planlatch_text text,
                              struct planlatch_error *error) {
    if (access(path, F_OK) == 0)
        return true;
    AUTO_FREE char *draft = alloc_format("%s.%d", path, getpid());
    bool ok = file_replace(draft, text, error) &&
              (link(draft, path) == 0 || errno == EEXIST || file_fail_to_change(path, error));
    unlink(draft);
    return ok;
}

bool file_replace_with_json(const char *path, const json_t *json, struct planlatch_error *error) {
    AUTO_FREE char *text = alloc_check(json_dumps(json, JSON_INDENT(2)));
    return file_replace(path, planlatch_text_of(text), error);
}

char *file_state_path(const char *name, struct planlatch_error *error) {
    AUTO_FREE char *folder = planlatch_state_dir(error);
    return folder ? alloc_format("%s/%s", folder, name) : NULL;
}
