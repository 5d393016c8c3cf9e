#include "fleet_status.h"

#include "clients/base/system/file.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>

static char *path_of(const char *socket_path, const char *role) {
    return alloc_format("%s.fleet-%s", socket_path, role);
}

bool fleet_status_open(struct fleet_status *status, const char *socket_path, const char *role,
                       struct planlatch_error *error) {
    AUTO_FREE char *path = path_of(socket_path, role);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 && errno == ENOENT)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "there is no daemon at %s",
                              socket_path);
    if (fd < 0)
        return file_fail_to_change(path, error);
    if (lockf(fd, F_TLOCK, 0) < 0) {
        close(fd);
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "'planlatch fleet %s' is running for this daemon already", role);
    }
    *status = (struct fleet_status){.path = TAKE(path), .fd = fd};
    return true;
}

void fleet_status_write(struct fleet_status *status, json_t *findings) {
    if (json_equal(status->written, findings))
        return;
    AUTO_FREE char *text = alloc_check(json_dumps(findings, JSON_COMPACT));
    ssize_t length = (ssize_t)strlen(text);
    json_decref(TAKE(status->written));
    if (pwrite(status->fd, text, (size_t)length, 0) == length && ftruncate(status->fd, length) == 0)
        status->written = json_incref(findings);
}

void fleet_status_close(struct fleet_status *status) {
    if (!status->path)
        return;
    unlink(status->path);
    close(status->fd);
    free(TAKE(status->path));
    json_decref(TAKE(status->written));
}

void fleet_status_add(json_t *findings, const char *fix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *state = json_vsprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(findings, json_pack("{so ss*}", "state",
                                              state ? state : json_string("failed"), "fix", fix));
}

json_t *fleet_status_read(const char *socket_path, const char *role) {
    AUTO_FREE char *path = path_of(socket_path, role);
    AUTO_CLOSE int fd = open(path, O_RDWR | O_CLOEXEC);
    bool is_running = fd >= 0 && lockf(fd, F_TEST, 0) < 0;
    /* The end of a longer text may still follow. */
    json_t *findings = is_running ? json_loadfd(fd, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    if (findings || fd < 0)
        return findings;
    findings = json_array();
    fleet_status_add(findings,
                     is_running ? "try again in a moment" : "see its log, and start it again",
                     is_running ? "it has not connected yet" : "it has died");
    return findings;
}
