#include "reply.h"

#include "app_server.h"
#include "plan.h"
#include "proto/fields.h"

#define CALL_STATUS "status for a reply"
#define CALL_RECHECK "status for a reply, once more"
#define CALL_START "reply"

void codex_reply_send(struct session *session, json_t *text) {
    (void)text;
    struct thread *thread = session->context;
    json_keep(&thread->reply_id, NULL);
    thread->reply_is_taken = false;
    /* The dialog would stay up, and a stray Enter on it would approve. */
    if (plan_wait(thread))
        session_reply_failed(session, "Codex's terminal asks whether to implement its plan");
    else if (!app_server_join(thread))
        session_reply_failed(session, "Codex's server does not answer");
    else
        app_server_resume(thread, CALL_STATUS, NULL);
}

static void start_turn(struct thread *thread, json_t *text) {
    thread->subscription = SUBSCRIPTION_HELD;
    thread->reply_id = json_sprintf(CODEX_OWN_MESSAGE "reply-%u", ++thread->reply_count);
    app_server_call_as_new(thread, CALL_START, "turn/start",
                           app_server_input_new(thread->reply_id, json_incref(text)));
}

bool codex_reply_take_call_result(struct thread *thread, const json_t *answer) {
    bool is_recheck = fields_is(answer, "id", CALL_RECHECK);
    bool is_status = is_recheck || fields_is(answer, "id", CALL_STATUS);
    if (!is_status && !fields_is(answer, "id", CALL_START))
        return false;
    json_t *text = session_reply_text(thread->session);
    if (app_server_refusal(answer))
        session_reply_failed(thread->session, app_server_refusal(answer));
    else if (!is_status)
        thread->reply_is_taken = true;
    /* After /review, thread/resume says active until the next turn. */
    else if (app_server_says_active(answer) && !is_recheck)
        app_server_call_as_new(thread, CALL_RECHECK, "thread/read", NULL);
    else if (app_server_says_active(answer))
        session_reply_failed(thread->session, "Codex had begun another turn");
    else if (text && !thread->reply_id)
        start_turn(thread, text);
    return true;
}

bool codex_reply_take_message(struct thread *thread, const json_t *client_id) {
    if (!json_equal(client_id, thread->reply_id))
        return false;
    if (session_reply_text(thread->session))
        thread->turn.was_joined = thread->turn.has_content;
    session_reply_arrived(thread->session);
    return true;
}

void codex_reply_take_turn_end(struct thread *thread) {
    if (thread->reply_is_taken && thread->reply_id)
        session_reply_failed(thread->session, "the turn ended before Codex had read it");
}
