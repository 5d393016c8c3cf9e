/* Where the daemon and its clients meet. Every result is allocated; free it. */
#pragma once

#include <planlatch/error.h>
#include <sys/un.h>

/* $XDG_RUNTIME_DIR/planlatch, else the fallback. */
char *planlatch_runtime_dir(struct planlatch_error *error);

/* /tmp/planlatch-UID. It is made if it is missing, and refused unless it is this user's alone. */
char *planlatch_fallback_dir(struct planlatch_error *error);

/* $XDG_STATE_HOME/planlatch, else ~/.local/state/planlatch. */
char *planlatch_state_dir(struct planlatch_error *error);

/* `given` unless it is NULL, else $PLANLATCH_SOCKET, else control.sock in the runtime folder. */
char *planlatch_socket_path(const char *given, struct planlatch_error *error);

/* Where the agent socket is by default: agent/agent.sock beside the control socket. */
char *planlatch_agent_socket_path(const char *control_path, struct planlatch_error *error);

/* Fails for a path that does not fit, rather than cutting it. */
bool planlatch_socket_address(struct sockaddr_un *address, const char *path,
                              struct planlatch_error *error);

/* Makes a folder and its missing parents, with mode 0700. */
bool planlatch_make_dirs(const char *path, struct planlatch_error *error);
