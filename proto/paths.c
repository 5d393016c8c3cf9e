#include <planlatch/paths.h>

#include "support/cleanup.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>

static char *join(const char *start, const char *rest, struct planlatch_error *error) {
    char *path;
    if (asprintf(&path, "%s%s", start, rest) >= 0)
        return path;
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "out of memory");
    return NULL;
}

static bool has_own_socket(const char *folder) {
    AUTO_FREE char *path = folder ? join(folder, "/control.sock", NULL) : NULL;
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_uid == geteuid();
}

char *planlatch_runtime_dir(struct planlatch_error *error) {
    /* su keeps the variable of the user who ran it. */
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (runtime && runtime[0] == '/' && (access(runtime, X_OK) == 0 || errno != EACCES))
        return join(runtime, "/planlatch", error);
    char standard[40];
    snprintf(standard, sizeof standard, "/run/user/%u/planlatch", geteuid());
    AUTO_FREE char *fallback = planlatch_fallback_dir(error);
    return has_own_socket(standard) && !has_own_socket(fallback) ? join(standard, "", error)
                                                                 : TAKE(fallback);
}

char *planlatch_fallback_dir(struct planlatch_error *error) {
    /* Not $TMPDIR: programs that must meet often see different values of it. */
    char path[32];
    snprintf(path, sizeof path, "/tmp/planlatch-%u", geteuid());
    struct stat status;
    if (!planlatch_make_dirs(path, error))
        return NULL;
    if (lstat(path, &status) < 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IRWXG | S_IRWXO))) {
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                       "%s is not a folder of yours alone; remove it, or set XDG_RUNTIME_DIR",
                       path);
        return NULL;
    }
    return join(path, "", error);
}

char *planlatch_state_dir(struct planlatch_error *error) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && state[0] == '/')
        return join(state, "/planlatch", error);
    if (home && home[0] == '/')
        return join(home, "/.local/state/planlatch", error);
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "neither XDG_STATE_HOME nor HOME names a folder");
    return NULL;
}

char *planlatch_socket_path(const char *given, struct planlatch_error *error) {
    if (!given)
        given = getenv("PLANLATCH_SOCKET");
    if (given && *given)
        return join(given, "", error);
    AUTO_FREE char *folder = planlatch_runtime_dir(error);
    return folder ? join(folder, "/control.sock", error) : NULL;
}

char *planlatch_agent_socket_path(const char *control_path, struct planlatch_error *error) {
    AUTO_FREE char *copy = join(control_path, "", error);
    return copy ? join(dirname(copy), "/agent/agent.sock", error) : NULL;
}

bool planlatch_socket_address(struct sockaddr_un *address, const char *path,
                              struct planlatch_error *error) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length >= sizeof address->sun_path)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "a socket's path may be at most %zu bytes, and this one is too long "
                              "at %zu: %s",
                              sizeof address->sun_path - 1, length, path);
    memcpy(address->sun_path, path, length + 1);
    return true;
}

bool planlatch_make_dirs(const char *path, struct planlatch_error *error) {
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST)
        return true;
    const char *slash = strrchr(path, '/');
    if (errno == ENOENT && slash && slash != path) {
        AUTO_FREE char *parent = strndup(path, (size_t)(slash - path));
        if (parent && !planlatch_make_dirs(parent, error))
            return false;
        if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST)
            return true;
    }
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot make the folder %s: %s", path,
                          strerror(errno));
}
