#include "service_status.h"

#include "clients/base/system/file.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <planlatch/paths.h>
#include <stdarg.h>
#include <string.h>

static const char *const services[] = {"fleet share", "fleet review", "pushes"};

static char *path_of(const char *socket_path, const char *service) {
    char *path = alloc_format("%s.%s", socket_path, service);
    for (char *space = path + strlen(socket_path); (space = strchr(space, ' '));)
        *space = '-';
    return path;
}

bool service_status_open(struct service_status *status, const char *socket_path,
                         const char *service, struct planlatch_error *error) {
    AUTO_FREE char *path = path_of(socket_path, service);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 && errno == ENOENT)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "there is no daemon at %s",
                              socket_path);
    if (fd < 0)
        return file_fail_to_change(path, error);
    if (lockf(fd, F_TLOCK, 0) < 0) {
        close(fd);
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "'planlatch %s' is running for this daemon already", service);
    }
    *status = (struct service_status){.path = TAKE(path), .fd = fd};
    return true;
}

void service_status_write(struct service_status *status, json_t *findings) {
    if (json_equal(status->written, findings))
        return;
    AUTO_FREE char *text = alloc_check(json_dumps(findings, JSON_COMPACT));
    ssize_t length = (ssize_t)strlen(text);
    json_decref(TAKE(status->written));
    if (pwrite(status->fd, text, (size_t)length, 0) == length && ftruncate(status->fd, length) == 0)
        status->written = json_incref(findings);
}

void service_status_close(struct service_status *status) {
    if (!status->path)
        return;
    unlink(status->path);
    close(status->fd);
    free(TAKE(status->path));
    json_decref(TAKE(status->written));
}

void service_status_add(json_t *findings, const char *fix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *state = json_vsprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(findings, json_pack("{so ss*}", "state",
                                              state ? state : json_string("failed"), "fix", fix));
}

static json_t *read_findings(const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDWR | O_CLOEXEC);
    bool is_running = fd >= 0 && lockf(fd, F_TEST, 0) < 0;
    /* The end of a longer text may still follow. */
    json_t *findings = is_running ? json_loadfd(fd, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    /* One that has just been stopped has let go of a file that is no longer there. */
    if (findings || fd < 0 || access(path, F_OK) < 0)
        return findings;
    findings = json_array();
    AUTO_FREE char *revive = alloc_format("see its log, and start it again; or delete %s", path);
    service_status_add(findings, is_running ? "try again in a moment" : revive,
                       is_running ? "it has not connected yet" : "it has died");
    return findings;
}

static void add_findings(json_t *all, const char *socket_path, const char *service) {
    AUTO_FREE char *stem = path_of(socket_path, service);
    AUTO_FREE char *folder = alloc_format("%s", stem);
    const char *name = strrchr(stem, '/') ? strrchr(stem, '/') + 1 : stem;
    AUTO_FREE struct dirent **entries = NULL;
    int count = scandir(dirname(folder), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_FREE struct dirent *entry = entries[i];
        const char *suffix = string_after(entry->d_name, name);
        if (!suffix)
            continue;
        AUTO_FREE char *path = alloc_format("%s%s", stem, suffix);
        json_auto_t *findings = read_findings(path);
        for (size_t at = 0; at < json_array_size(findings); at++)
            json_object_set_new(json_array_get(findings, at), "service", json_string(service));
        json_array_extend(all, findings);
    }
}

json_t *service_status_findings(const char *socket) {
    AUTO_FREE char *socket_path = planlatch_socket_path(socket, NULL);
    json_t *findings = json_array();
    for (size_t i = 0; socket_path && i < COUNT_OF(services); i++)
        add_findings(findings, socket_path, services[i]);
    return findings;
}

json_t *service_status_problems(const char *socket) {
    json_auto_t *findings = service_status_findings(socket);
    json_t *problems = json_array(), *found;
    size_t i;
    json_array_foreach (findings, i, found)
        if (fields_peek(found, "fix").data)
            json_array_append_new(problems, json_sprintf("%s: %s. Fix: %s.",
                                                         fields_peek(found, "service").data,
                                                         fields_peek(found, "state").data,
                                                         fields_peek(found, "fix").data));
    return problems;
}
