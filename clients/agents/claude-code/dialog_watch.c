#include "dialog_watch.h"

#include "clients/agents/kit/hook.h"
#include "clients/agents/kit/tell.h"
#include "process.h"

#include <string.h>

#define LOOK_EVERY_MS 200

/* Claude takes well under a second. Looks are counted, so that time asleep is not. */
#define LOOKS_FOR_EFFECT 25

#define STILL_WAITS                                                                                \
    "Claude Code still waits in its own dialog, as it does where a permission rule says to ask "   \
    "about ExitPlanMode; answer it there"

struct dialog_watch {
    struct proposal *proposal;
    struct line_tail *transcript;
    int looks;
    struct asking *reminder; /* NULL until it is due */
};

/* It is not asked again: a script that answers every plan would never stop. */
static void on_reminder_event(void *context, enum asking_event event) {
    const struct dialog_watch *watch = context;
    if (event == ASKING_ENDED && asking_result(watch->reminder)->state == PLANLATCH_STATE_ANSWERED)
        tell_confirm(watch->proposal->socket, asking_item(watch->reminder), STILL_WAITS);
}

static void remind(struct dialog_watch *watch, uv_loop_t *loop) {
    const struct proposal *proposal = watch->proposal;
    tell_confirm(proposal->socket, (struct tell_item){KIND_PLAN, proposal->id}, STILL_WAITS);
    struct planlatch_request request = proposal_request(proposal);
    request.summary = planlatch_text_of("Still waiting in Claude Code's terminal: answer it there");
    request.actions[1] = PLANLATCH_ACTION_NONE;
    memset(request.action_notes, 0, sizeof request.action_notes);
    request.action_notes[request.actions[0]] = planlatch_text_of(
        "An answer here only dismisses this reminder. Claude takes none but from its own dialog.");
    request.can_edit = false;
    json_auto_t *params = proposal_encode(proposal, &request);
    watch->reminder =
        asking_start(&(struct asking_setup){loop, proposal->socket, asking_limits_beside_dialog(),
                                            on_reminder_event, watch},
                     params);
}

static bool dialog_stays(struct dialog_watch *watch, enum agent_process claude) {
    static const struct planlatch_response rejection = {0};
    struct proposal *proposal = watch->proposal;
    if (!proposal_is_current(proposal))
        return false;
    bool is_gone = claude == AGENT_GONE;
    if (!is_gone && !transcript_has_rejection(watch->transcript))
        return true;
    /* No hook follows Esc, or the death of Claude. */
    proposal_dismiss(proposal, is_gone ? NULL : &rejection);
    tell_confirm(proposal->socket, (struct tell_item){KIND_PLAN, proposal->id}, TELL_TOO_LATE);
    if (is_gone)
        ledger_remove(&proposal->ledger);
    return false;
}

static bool look(void *context, uv_loop_t *loop, enum agent_process claude) {
    struct dialog_watch *watch = context;
    const struct proposal *proposal = watch->proposal;
    if (dialog_stays(watch, claude)) {
        if (!watch->reminder && claude == AGENT_RUNNING && ++watch->looks == LOOKS_FOR_EFFECT)
            remind(watch, loop);
        return true;
    }
    json_auto_t *answer = ledger_dialog_answer(&proposal->ledger, proposal->id);
    if (watch->reminder)
        asking_withdraw(watch->reminder, answer);
    asking_free(watch->reminder);
    return false;
}

bool dialog_watch_leave(struct proposal *proposal, struct line_tail *transcript,
                        struct planlatch_error *error) {
    struct dialog_watch watch = {.proposal = proposal, .transcript = transcript};
    struct hook_follower follower = {claude_process(), LOOK_EVERY_MS, look, &watch, NULL, NULL};
    /* With no process to watch, a reminder could outlive Claude for ever. */
    return !follower.agent || hook_leave_follower(&follower, error);
}
