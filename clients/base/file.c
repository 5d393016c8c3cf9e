#include "file.h"

#include "proto/support/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/framing.h>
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
