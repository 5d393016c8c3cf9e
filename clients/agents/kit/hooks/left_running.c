#include "left_running.h"

#include "proto/fields.h"

void left_running_note(struct left_running *left, const json_t *command, const char *pid) {
    pid_t number = pid ? (pid_t)strtol(pid, NULL, 10) : 0;
    if (number <= 0 || !json_is_string(command))
        return;
    json_keep(&left->command, command);
    left->pid = number;
}

void left_running_look(struct left_running *left, struct session *session,
                       struct wakeups *wakeups) {
    if (!left->command || !wakeups_on_end(wakeups, left->pid))
        return;
    json_keep(&left->command, NULL);
    if (session && session->state == SESSION_IDLE)
        session_act(session, NULL);
}
