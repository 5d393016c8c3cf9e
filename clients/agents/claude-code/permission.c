/* The PermissionRequest hook. It races Claude's own dialog, and Claude does not always tell it when
 * it has lost: after an answer there, the hooks that follow ring the ledger's bell instead. */
#include "events.h"
#include "proto/fields.h"
#include "proto/support/deadline.h"
#include "review.h"
#include "transcript.h"

#include <signal.h>
#include <sys/signalfd.h>

/* Claude kills a hook 1.5 s after SIGTERM. Its transcript and SessionEnd come well before that. */
#define LAST_WORD_MS 600

static bool is_current(struct review *review) {
    bool current = review_lock_if_current(review);
    ledger_unlock(&review->ledger);
    return current;
}

static void withdraw(struct review *review) {
    const struct ledger_entry *entry = &review->ledger.entry;
    bool known = entry->answered_elsewhere && planlatch_text_is(entry->request_id, review->id);
    polled_asking_cancel(&review->asking, known ? &entry->response : NULL);
}

static bool transcript_has_rejection(struct transcript *transcript) {
    json_auto_t *entry = transcript_next(transcript, "\"toolDenialKind\"");
    return planlatch_text_is(fields_peek(entry, "toolDenialKind"), "user-rejected");
}

/* SIGTERM means Esc, "clear context", a closed terminal or a timeout. The middle two are followed
 * by SessionEnd. Esc is followed by nothing, and shows only in the transcript. */
static void withdraw_on_signal(struct review *review, struct transcript *transcript) {
    if (transcript->offset)
        poll(&(struct pollfd){.fd = review->ledger.bell}, 1, LAST_WORD_MS);
    if (review_lock_if_current(review)) {
        struct ledger_entry *entry = &review->ledger.entry;
        entry->ended = true;
        entry->plan = (struct planlatch_text){0};
        entry->answered_elsewhere = transcript_has_rejection(transcript);
        ledger_write(&review->ledger, entry, NULL);
    }
    ledger_unlock(&review->ledger);
    withdraw(review);
}

/* Claude was killed, so no SessionEnd will tidy up. */
static void withdraw_for_good(struct review *review) {
    if (review_lock_if_current(review))
        ledger_remove(&review->ledger);
    ledger_unlock(&review->ledger);
    withdraw(review);
}

static json_t *await_decision(struct review *review, struct transcript *transcript, int signals,
                              struct planlatch_error *error) {
    json_t *decision = NULL;
    while (review->asking.link) {
        enum {
            SIGNALS,
            CLAUDE,
            BELL,
            COUNT
        };
        struct pollfd others[COUNT] = {[SIGNALS] = {signals, POLLIN, 0},
                                       [CLAUDE] = {.fd = STDOUT_FILENO},
                                       [BELL] = {.fd = review->ledger.bell}};
        enum polled_asking_event event =
            polled_asking_wait(&review->asking, others, COUNT, DEADLINE_NEVER, error);
        if (event != POLLED_FAILED)
            planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "the plan ended with no answer");

        if (event == POLLED_ENDED && review->asking.result.state == PLANLATCH_STATE_ANSWERED)
            decision = review_conclude(review, error);
        else if (others[SIGNALS].revents)
            withdraw_on_signal(review, transcript);
        else if (others[CLAUDE].revents)
            withdraw_for_good(review);
        else if (others[BELL].revents && !is_current(review))
            withdraw(review);
    }
    return decision;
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
    if (getenv(CLAUDE_HOSTED_VARIABLE))
        return true;
    AUTO_CLOSE int signals = catch_stop_signals();
    AUTO_TRANSCRIPT struct transcript transcript = transcript_from_end(call->event);
    CLEANUP(review_deinit) struct review review;
    if (!review_init(&review, call->socket, call->event, error) || !review_claim(&review, error) ||
        !review_ask(&review, error))
        return false;
    json_t *decision = await_decision(&review, &transcript, signals, error);
    if (decision)
        call->output = json_pack("{s{ss so}}", "hookSpecificOutput", "hookEventName",
                                 "PermissionRequest", "decision", decision);
    return decision != NULL;
}
