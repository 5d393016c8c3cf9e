/* The PermissionRequest hook. It races Claude's own dialog, and Claude does not always tell it when
 * it has lost: after an answer there, the hooks that follow ring the ledger's bell instead. */
#include "clients/agents/asking.h"
#include "clients/agents/tell.h"
#include "decision.h"
#include "events.h"
#include "ledger.h"
#include "proto/deadline.h"
#include "proto/fields.h"
#include "transcript.h"

#include <signal.h>
#include <sys/signalfd.h>

/* Claude kills a hook 1.5 s after SIGTERM. Its transcript and SessionEnd come well before that. */
#define LAST_WORD_MS 600

struct review {
    struct hook_call *call;
    char id[PLANLATCH_ID_SIZE];
    struct planlatch_text shown;
    struct file_contents revised; /* holds `shown` once the plan file has changed */
    struct ledger ledger;
    struct asking asking;
    struct transcript transcript;
    int signals;
};

static void review_deinit(struct review *review) {
    file_contents_deinit(&review->revised);
    ledger_deinit(&review->ledger);
    asking_deinit(&review->asking);
    transcript_deinit(&review->transcript);
    cleanup_descriptor(&review->signals);
}

/* Takes the id that PreToolUse made. Fails if Claude has moved on before this hook even started. */
static bool claim(struct review *review, struct planlatch_error *error) {
    if (!ledger_lock(&review->ledger, error))
        return false;
    struct ledger_entry entry = review->ledger.entry;
    bool open = entry.request_id.data && !entry.ended;
    bool same = entry.request_id.data && claude_same_plan(entry.plan, review->shown);
    bool ours = same && !entry.answered && (open || !entry.claimed);
    bool overtaken = open && entry.tool_use_id.data && (!entry.answered || entry.response.approved);
    if (!ours && overtaken)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "a newer plan has been proposed");

    if (ours)
        snprintf(review->id, sizeof review->id, "%s", entry.request_id.data);
    else if (planlatch_id_generate(review->id, error))
        entry = (struct ledger_entry){.request_id = planlatch_text_of(review->id),
                                      .plan = review->shown};
    else
        return false;
    entry.claimed = true;
    bool written = ledger_write(&review->ledger, &entry, error);
    ledger_unlock(&review->ledger);
    return written && (!entry.ended || planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                                                      "Claude's own dialog was answered first"));
}

static bool ask(struct review *review, struct planlatch_error *error) {
    const json_t *event = review->call->event;
    struct planlatch_request request = claude_request(review->shown);
    request.request_id = planlatch_text_of(review->id);
    request.session_id = fields_peek(event, "session_id");
    request.cwd = fields_peek(event, "cwd");
    request.model = fields_peek(event, "model");
    return asking_start(&review->asking, review->call->socket, &request,
                        asking_agent_patience(review->shown), error);
}

/* Locks the ledger and tells whether Claude still waits for this plan. */
static bool lock_if_current(struct review *review) {
    const struct ledger_entry *entry = &review->ledger.entry;
    return ledger_lock(&review->ledger, NULL) && !entry->ended &&
           planlatch_text_is(entry->request_id, review->id);
}

static bool is_current(struct review *review) {
    bool current = lock_if_current(review);
    ledger_unlock(&review->ledger);
    return current;
}

static void withdraw(struct review *review) {
    const struct ledger_entry *entry = &review->ledger.entry;
    bool known = entry->answered_elsewhere && planlatch_text_is(entry->request_id, review->id);
    asking_cancel(&review->asking, known ? &entry->response : NULL);
}

static bool transcript_has_rejection(struct transcript *transcript) {
    json_auto_t *entry = transcript_next(transcript, "\"toolDenialKind\"");
    return planlatch_text_is(fields_peek(entry, "toolDenialKind"), "user-rejected");
}

/* SIGTERM means Esc, "clear context", a closed terminal or a timeout. The middle two are followed
 * by SessionEnd. Esc is followed by nothing, and shows only in the transcript. */
static void withdraw_on_signal(struct review *review) {
    if (review->transcript.offset)
        poll(&(struct pollfd){.fd = review->ledger.bell}, 1, LAST_WORD_MS);
    if (lock_if_current(review)) {
        struct ledger_entry *entry = &review->ledger.entry;
        entry->ended = true;
        entry->plan = (struct planlatch_text){0};
        entry->answered_elsewhere = transcript_has_rejection(&review->transcript);
        ledger_write(&review->ledger, entry, NULL);
    }
    ledger_unlock(&review->ledger);
    withdraw(review);
}

/* True when a person has answered. Otherwise the plan has left the inbox, or never reached it. */
static bool await_answer(struct review *review, struct planlatch_error *error) {
    for (;;) {
        enum {
            SIGNALS,
            CLAUDE,
            BELL,
            COUNT
        };
        struct pollfd others[COUNT] = {[SIGNALS] = {review->signals, POLLIN, 0},
                                       [CLAUDE] = {.fd = STDOUT_FILENO},
                                       [BELL] = {.fd = review->ledger.bell}};
        enum asking_event event =
            asking_wait(&review->asking, others, COUNT, DEADLINE_NEVER, error);
        if (event == ASKING_FAILED)
            return false;
        if (event == ASKING_ENDED && review->asking.result.state == PLANLATCH_STATE_ANSWERED)
            return true;

        if (others[SIGNALS].revents) {
            withdraw_on_signal(review);
        } else if (others[CLAUDE].revents) {
            /* Claude was killed, so no SessionEnd will tidy up. */
            if (lock_if_current(review))
                ledger_remove(&review->ledger);
            ledger_unlock(&review->ledger);
            withdraw(review);
        } else if (others[BELL].revents && !is_current(review)) {
            withdraw(review);
        }
        if (!review->asking.link)
            return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "the plan ended with no answer");
    }
}

/* Writes to the ledger what comes next for the plan, unless Claude has moved on. */
static const char *record(struct review *review, struct ledger_entry next) {
    const char *failure = NULL;
    if (!lock_if_current(review)) {
        failure = TELL_TOO_LATE;
    } else {
        next.tool_use_id = review->ledger.entry.tool_use_id;
        next.claimed = true;
        if (!ledger_write(&review->ledger, &next, NULL))
            failure = "the hook could not write its private file";
    }
    ledger_unlock(&review->ledger);
    return failure;
}

/* Takes over the text, which becomes the plan that is asked about. */
static bool revise(struct review *review, struct file_contents *on_disk,
                   struct planlatch_error *error) {
    tell_confirm(review->call->socket, review->id, TELL_PLAN_CHANGED);
    char id[PLANLATCH_ID_SIZE];
    planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, TELL_PLAN_CHANGED);
    if (!on_disk->data || !planlatch_id_generate(id, error) ||
        record(review, (struct ledger_entry){.request_id = planlatch_text_of(id),
                                             .plan = file_text(on_disk)}))
        return false;
    snprintf(review->id, sizeof review->id, "%s", id);
    file_contents_deinit(&review->revised);
    review->revised = *on_disk;
    *on_disk = (struct file_contents){0};
    review->shown = file_text(&review->revised);
    return true;
}

/* PostToolUse carries out exit_only and the notes, so nothing is allowed unless it can read them.
 */
static bool pass_on(struct review *review, struct planlatch_error *error) {
    const struct planlatch_result *result = &review->asking.result;
    const char *failure =
        record(review, (struct ledger_entry){.request_id = result->request_id,
                                             .plan = claude_approved_text(result, review->shown),
                                             .answered = true,
                                             .response = result->response});
    if (failure) {
        tell_confirm(review->call->socket, review->id, failure);
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "%s", failure);
    }
    review->call->output = json_pack("{s{ss so}}", "hookSpecificOutput", "hookEventName",
                                     "PermissionRequest", "decision", claude_decision(result));
    return true;
}

static int catch_stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGHUP);
    int fd = signalfd(-1, &signals, SFD_CLOEXEC);
    if (fd >= 0)
        sigprocmask(SIG_BLOCK, &signals, NULL);
    return fd;
}

bool claude_on_permission_request(struct hook_call *call, struct planlatch_error *error) {
    const json_t *tool_input = json_object_get(call->event, "tool_input");
    CLEANUP(review_deinit)
    struct review review = {
        .call = call,
        .shown = fields_peek(tool_input, "plan"),
        .ledger = LEDGER_INIT,
        .transcript = transcript_from_end(call->event),
        .signals = catch_stop_signals(),
    };
    if (planlatch_text_is_blank(review.shown))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the event has no plan");
    if (!ledger_open(&review.ledger, call->event, true, error) || !claim(&review, error))
        return false;

    while (ask(&review, error) && await_answer(&review, error)) {
        AUTO_CONTENTS struct file_contents on_disk = {0};
        if (!claude_plan_file_changed(tool_input, &review.asking.result, review.shown, &on_disk))
            return pass_on(&review, error);
        if (!revise(&review, &on_disk, error))
            break;
    }
    return false;
}
