#include "held_turn.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define HOOK_HAS_GONE "Gemini no longer waited for one"
#define NOT_SENT "Gemini did not send it to its model"

static void release(struct session *session) {
    held_turn_release(session->context);
}

static void reply(struct session *session, json_t *text) {
    (void)text;
    const struct gemini *gemini = session->context;
    wakeups_in(gemini->process->wakeups, 0);
}

void held_turn_send_reply(struct gemini *gemini) {
    json_t *text = session_reply_text(gemini->call.session);
    if (!text || !gemini->turn.hook)
        return;
    gemini->turn.is_sent = false;
    bool is_taken = hook_caller_reply_new(TAKE(gemini->turn.hook),
                                          json_pack("{ss sO}", "decision", "deny", "reason", text));
    held_turn_release(gemini);
    if (!is_taken)
        session_reply_failed(gemini->call.session, HOOK_HAS_GONE);
}

void held_turn_lose_hook(struct gemini *gemini) {
    gemini->turn.hook = NULL;
    held_turn_release(gemini);
    session_reply_failed(gemini->call.session, HOOK_HAS_GONE);
}

void held_turn_release(struct gemini *gemini) {
    static const struct turn_adapter
        headless = {.why_no_reply = "A headless Gemini takes no reply.", .is_headless = true},
        not_allowed = {.why_no_reply = "Gemini takes replies only after 'planlatch setup gemini "
                                       "--replies' and a restart."},
        not_held = {.why_no_reply =
                        "Gemini no longer waits for a reply. Go on in its own terminal."};
    hook_caller_reply_new(TAKE(gemini->turn.hook), NULL);
    session_offer(gemini->call.session, gemini->call.is_headless  ? &headless
                                        : gemini->turn.is_allowed ? &not_held
                                                                  : &not_allowed);
}

void held_turn_begin(struct gemini *gemini, struct hook_caller *hook, struct turn_ending ending) {
    static const struct turn_adapter held = {.reply = reply, .release = release};
    struct session *session = gemini->call.session;
    const char *error = ending.error.data;
    if (session_reply_text(session) && !error)
        ending = (struct turn_ending){
            TURN_FAILED, .error = planlatch_text_of("Your reply did not arrive: " NOT_SENT)};
    session_reply_failed(session, error ? error : NOT_SENT);
    hook_caller_reply_new(gemini->turn.hook, NULL);
    gemini->turn.hook = hook;
    /* Gemini prompts its model by itself if that has said nothing to its calls' results. */
    bool goes_on = ending.outcome == TURN_FINISHED && json_object_get(gemini->message, "toolCalls");
    /* With no transcript, nothing would show Esc. */
    bool may_hold =
        gemini->turn.is_allowed && !gemini->call.is_headless && !goes_on && gemini->transcript.path;
    if (may_hold)
        session_offer(session, &held);
    session_end_turn(session, ending);
    if (!may_hold || !session->turn.asking)
        held_turn_release(gemini);
}

/* Gemini joins the reasons of all the hooks that deny, with line breaks. */
static bool carries(const json_t *prompt, const json_t *reply) {
    struct planlatch_text whole = planlatch_text_trim(planlatch_text_of_json(prompt)),
                          part = planlatch_text_trim(planlatch_text_of_json(reply));
    const char *at =
        whole.data && part.data ? memmem(whole.data, whole.length, part.data, part.length) : NULL;
    if (!at)
        return false;
    const char *end = at + part.length;
    return (at == whole.data || at[-1] == '\n') &&
           (end == whole.data + whole.length || *end == '\n');
}

/* Gemini adds the text of each @file, which history is not to keep. */
static json_t *as_typed(const json_t *prompt) {
    struct planlatch_text text = planlatch_text_of_json(prompt);
    const char *files =
        text.data ? strstr(text.data, "\n--- Content from referenced files ---") : NULL;
    text.length = files ? (size_t)(files - text.data) : text.length;
    return planlatch_text_encode(text);
}

bool held_turn_take_prompt(struct gemini *gemini, const json_t *prompt) {
    struct held_turn *turn = &gemini->turn;
    if (carries(prompt, turn->dropped)) {
        json_decref(TAKE(turn->dropped));
        return false;
    }
    struct session *session = gemini->call.session;
    turn->is_sent = carries(prompt, session_reply_text(session));
    json_auto_t *typed = turn->is_sent ? json_incref((json_t *)prompt) : as_typed(prompt);
    session_work(session, typed);
    held_turn_release(gemini);
    if (!turn->is_sent)
        session_reply_failed(session, "Gemini went on with another prompt");
    return true;
}

void held_turn_take_answer(struct gemini *gemini) {
    json_decref(TAKE(gemini->turn.dropped));
    if (gemini->turn.is_sent)
        session_reply_arrived(gemini->call.session);
}

void held_turn_take_cancel(struct gemini *gemini) {
    struct held_turn *turn = &gemini->turn;
    struct session *session = gemini->call.session;
    if (session_reply_text(session) && !turn->hook && !turn->is_sent)
        json_keep(&turn->dropped, session_reply_text(session));
    held_turn_release(gemini);
    session_end_turn(session, (struct turn_ending){.outcome = TURN_STOPPED});
    session_reply_failed(session, "Esc in Gemini cancelled it");
}
