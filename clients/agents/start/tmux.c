#include "tmux.h"

#include "clients/base/daemon/pane.h"
#include "clients/base/system/program.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/support/linux_process.h"
#include "proto/text.h"

#include <ctype.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define TIMEOUT_MS 10000
#define NAME_BYTES_MAX 40

struct server {
    char *socket;
    pid_t pid;
};

static void server_deinit(struct server *server) {
    free(server->socket);
}

/* Takes over `path`. False unless a process of this user's listens there. */
static bool try_server(struct server *server, char *path) {
    free(server->socket);
    *server = (struct server){path, 0};
    struct sockaddr_un address;
    AUTO_CLOSE int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (planlatch_socket_address(&address, path, NULL) &&
        connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        server->pid = linux_own_peer(fd);
    return server->pid;
}

static bool find_server(struct server *server, const json_t *records) {
    const char *own = getenv("TMUX"), *folder = getenv("TMUX_TMPDIR");
    if (own && try_server(server, alloc_format("%.*s", (int)strcspn(own, ","), own)))
        return true;
    struct pane pane;
    for (size_t i = 0; i < json_array_size(records); i++)
        if (pane_of(json_array_get(records, i), &pane) &&
            try_server(server, alloc_format("%s", pane.socket)))
            return true;
    return try_server(
        server, alloc_format("%s/tmux-%u/default", folder && *folder ? folder : "/tmp", getuid()));
}

/* A service's PATH may lack the tmux that the person uses. */
static char *client_of(const struct server *server) {
    char *on_path = program_on_path("tmux");
    AUTO_FREE char *running = on_path ? NULL : process_program(server->pid);
    return running && strcmp(basename(running), "tmux") == 0 ? TAKE(running) : on_path;
}

/* tmux expands formats in a name, and takes a ; at its end for the end of the command. */
static char *plain_name(const char *name) {
    char *plain = alloc_string(text_cut(planlatch_text_of(name), NAME_BYTES_MAX));
    for (char *at = plain; *at; at++)
        if (isascii(*at) && !isalnum(*at) && !strchr(" -/", *at))
            *at = '_';
    return plain;
}

bool tmux_open_window(const json_t *records, const char *name, const char *address,
                      struct planlatch_error *error) {
    CLEANUP(server_deinit) struct server server = {0};
    if (!find_server(&server, records))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "agents start in tmux, and no tmux server is running. Run 'tmux' or "
                              "'tmux new -d' on this machine, and try again");
    AUTO_FREE char *tmux = client_of(&server);
    if (!tmux)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "tmux is not on PATH");
    AUTO_FREE char *planlatch = program_path("planlatch");
    AUTO_FREE char *plain = plain_name(name);
    /* A window gets the PATH of the client that opens it, if that has one. */
    const char *argv[] = {"env", "-u", "PATH", tmux,      "-S",     server.socket, "new-window",
                          "-d",  "-n", plain,  planlatch, "window", address,       NULL};
    struct planlatch_error cause;
    AUTO_FREE char *output = program_output(argv, TIMEOUT_MS, &cause);
    return output || planlatch_fail(error, cause.code, "the tmux server at %s opened no window: %s",
                                    server.socket, cause.message);
}

static char *ask_own_server(const char *command, const char *argument) {
    CLEANUP(server_deinit) struct server server = {0};
    const char *pane = getenv("TMUX_PANE");
    AUTO_FREE char *tmux = pane && find_server(&server, NULL) ? client_of(&server) : NULL;
    const char *argv[] = {tmux, "-u", "-S", server.socket, command, "-pt", pane, argument, NULL};
    char *output = tmux ? program_output(argv, TIMEOUT_MS, NULL) : NULL;
    return output ? output : alloc_format("%s", "");
}

char *tmux_read_own_pane(void) {
    /* With wrapped lines joined, and what has just scrolled away. */
    return ask_own_server("capture-pane", "-JS-200");
}

bool tmux_own_pane_is_watched(void) {
    AUTO_FREE char *count = ask_own_server("display-message", "#{window_active_clients}");
    return strtol(count, NULL, 10) > 0;
}
