#include "still_screen.h"

#include "proto/support/linux_process.h"

#define TITLE "Gemini stands still in mid-turn: it may be asking about a usage limit or its model"

void still_screen_look(struct session *session, const struct session_process *process) {
    json_auto_t *key = json_string("still_screen");
    struct wait *wait = session_find(session, key);
    if (session->state != SESSION_WORKING || (!wait && !LIST_EMPTY(&session->waits)))
        return;
    time_t drawn_at = process_last_output(process->agent);
    if (!drawn_at)
        return;
    /* The last output may have come up to a step after the time that the terminal gives. */
    time_t seconds_left = drawn_at + (time_t)2 * TERMINAL_STEP_SECONDS - time(NULL);
    if (seconds_left > 0)
        wait_moved_on_new(wait, NULL);
    else
        session_wait_alone(session, key, TITLE);
    wakeups_in(process->wakeups, 1000 * (seconds_left > 0 ? seconds_left : TERMINAL_STEP_SECONDS));
}
