/* Follows one Gemini through its hooks. */
#include "events.h"

#include "clients/agents/kit/hooks/hook.h"
#include "clients/agents/kit/items/notice.h"
#include "clients/agents/kit/proxy/proxy.h"
#include "clients/base/system/file.h"
#include "headless.h"
#include "held_turn.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"
#include "proto/text.h"
#include "still_screen.h"
#include "transcript.h"

#include <inttypes.h>

/* The key of a dialog that no hook holds back. */
#define DIALOG json_true()

static bool look(void *context) {
    struct gemini *gemini = context;
    left_running_look(&gemini->left_running, gemini->call.session, gemini->process->wakeups);
    transcript_follow(gemini);
    held_turn_send_reply(gemini);
    if (!gemini->call.is_headless)
        still_screen_look(gemini->call.session, gemini->process);
    return !gemini->has_ended;
}

static void open_session(struct gemini *gemini, const json_t *event) {
    const struct session_process *process = gemini->process;
    gemini->call.session =
        session_new(process->loop, process->socket, GEMINI_AGENT,
                    json_object_get(event, "session_id"), json_object_get(event, "cwd"), gemini);
    fields_put_new(gemini->call.session->origin, "instance", json_sprintf("%d", process->agent));
    session_note_window(gemini->call.session, process->agent);
    struct planlatch_text path = fields_peek(event, "transcript_path");
    gemini->transcript = line_tail_at_end(path.length ? path.data : NULL);
    held_turn_release(gemini);
}

static void close_session(struct gemini *gemini) {
    hook_caller_reply_new(TAKE(gemini->turn.hook), NULL);
    session_free(gemini->call.session);
    line_tail_deinit(&gemini->transcript);
    transcript_forget_turn(gemini);
    json_decref(TAKE(gemini->turn.dropped));
}

/* /resume takes up another transcript, and runs no hook. The id is no guide: a switch to a fallback
 * model changes it within one conversation. */
static void follow_conversation(struct gemini *gemini, const json_t *event) {
    struct planlatch_text path = fields_peek(event, "transcript_path");
    if (!path.length || planlatch_text_equal(path, planlatch_text_of(gemini->transcript.path)))
        return;
    close_session(gemini);
    open_session(gemini, event);
}

static void take_prompt(struct gemini *gemini, const json_t *event) {
    if (!held_turn_take_prompt(gemini, json_object_get(event, "prompt")))
        return;
    transcript_forget_turn(gemini);
    gemini->prompt_is_open = true;
    session_end_waits(gemini->call.session);
    session_end_call(gemini->call.session, NULL);
}

static void take_dialog(const struct gemini *gemini, const json_t *event) {
    const json_t *details = json_object_get(event, "details");
    struct wait *held = held_call_wait(&gemini->call);
    if (held) {
        wait_fail(held, "Gemini asked in its own dialog; 'planlatch doctor' may say why");
        return;
    }
    const char *subject = fields_peek(details, "command").data;
    json_auto_t *words = json_object();
    notice_add_claim(words, transcript_description(gemini, subject));
    subject = subject ? subject : fields_peek(details, "title").data;
    AUTO_FREE char *asks = alloc_format("Gemini asks for permission: %s", subject ? subject : "");
    notice_add(words, asks);
    session_wait_alone(gemini->call.session, DIALOG, fields_peek(words, "notice").data);
}

/* Gives what the hook is to print, or NULL. */
static json_t *take_result(struct gemini *gemini, const json_t *event) {
    AUTO_FREE char *call = transcript_call_name(fields_peek(event, "tool_name").data,
                                                json_object_get(event, "tool_input"));
    session_end_call(gemini->call.session, call);
    const char *shown = fields_peek(json_object_get(event, "tool_response"), "returnDisplay").data;
    left_running_note(&gemini->left_running,
                      json_object_get(json_object_get(event, "tool_input"), "command"),
                      string_after(shown, "Command moved to background (PID: "));
    wait_moved_on_new(session_find(gemini->call.session, DIALOG), NULL);
    return fields_is(event, "tool_name", GEMINI_PLAN_TOOL) ||
                   fields_is(event, "tool_name", GEMINI_QUESTION_TOOL)
               ? held_call_end(&gemini->call, event)
               : NULL;
}

static void take(void *context, struct hook_caller *hook, const json_t *event) {
    struct gemini *gemini = context;
    gemini->turn.is_allowed = fields_is_true(event, GEMINI_TAKES_REPLIES);
    gemini->prompt_is_open = false;
    follow_conversation(gemini, event);
    json_t *reply = NULL;
    if (fields_is(event, "hook_event_name", "BeforeAgent")) {
        take_prompt(gemini, event);
    } else if (fields_is(event, "hook_event_name", "BeforeTool")) {
        held_call_begin(&gemini->call, hook, event);
        return;
    } else if (fields_is(event, "hook_event_name", "AfterTool")) {
        reply = take_result(gemini, event);
    } else if (fields_is(event, "hook_event_name", "Notification")) {
        take_dialog(gemini, event);
    } else if (fields_is(event, "hook_event_name", "AfterAgent")) {
        session_end_waits(gemini->call.session);
        held_turn_begin(gemini, hook,
                        transcript_ending(gemini, fields_peek(event, "prompt_response")));
        transcript_forget_turn(gemini);
        return;
    } else {
        gemini->has_ended |= fields_is(event, "hook_event_name", "SessionEnd");
    }
    hook_caller_reply_new(hook, reply);
}

static void lose(void *context, const struct hook_caller *hook) {
    struct gemini *gemini = context;
    if (hook == gemini->turn.hook) {
        held_turn_lose_hook(gemini);
    } else {
        gemini->call.hook = NULL;
        wait_fail(held_call_wait(&gemini->call), REASON_TOO_LATE);
    }
}

static void *start(const struct session_process *process, const json_t *event) {
    struct gemini *gemini = alloc_zeroed(1, sizeof *gemini);
    gemini->process = process;
    gemini->call.is_headless = gemini_is_headless(process->agent);
    open_session(gemini, event);
    return gemini;
}

static void stop(void *context) {
    struct gemini *gemini = context;
    transcript_follow(gemini); /* a headless run exits as soon as it has recorded a refusal */
    /* A headless run that fails also says no more than that it ends. */
    if (!gemini->has_ended || gemini->call.is_headless)
        session_lose_agent(gemini->call.session, fields_peek(gemini->message, "content"));
    close_session(gemini);
    json_decref(gemini->left_running.command);
    free(gemini);
}

const struct session_machine gemini_machine = {start, take, lose, look, stop, "GEMINI_CLI"};

/* Where GITHUB_SHA is set, Gemini gives its hooks only a few variables that it knows. */
static void restore_variables(pid_t gemini) {
    static const char *const names[] = {
        "PLANLATCH_SOCKET",      "XDG_RUNTIME_DIR",       "PLANLATCH_HOST", "PLANLATCH_TURNS",
        "PLANLATCH_PATIENCE_MS", PROXY_SEES_ALL_VARIABLE, "TMUX",           "TMUX_PANE",
        "PLANLATCH_DIFF",        "XDG_CACHE_HOME",        "XDG_CONFIG_HOME"};
    if (getenv("PLANLATCH_SOCKET") || getenv("XDG_RUNTIME_DIR"))
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        AUTO_FREE char *value = process_variable(gemini, names[i]);
        if (value)
            setenv(names[i], value, 0);
    }
}

bool gemini_hook_run(const char *socket, struct planlatch_error *error) {
    restore_variables(getppid());
    json_auto_t *event = hook_read_event(error);
    if (!event)
        return false;
    fields_put_text(event, GEMINI_PLANS_FOLDER, planlatch_text_of(getenv("GEMINI_PLANS_DIR")));
    fields_put_new(event, GEMINI_TAKES_REPLIES, json_boolean(getenv(GEMINI_REPLIES_VARIABLE)));
    /* Gemini takes a hook's stderr for its reply if stdout is empty. So this holds even if the hook
     * is killed, and where --policy has replaced our rules. No complaint may follow it. */
    bool stops_by_default =
        fields_is(event, "hook_event_name", "BeforeTool") && gemini_is_headless(getppid());
    if (stops_by_default)
        file_write_json_new(STDERR_FILENO, held_call_stop(GEMINI_NO_ANSWER));
    AUTO_FREE char *name = alloc_format("%" PRIx64 "-%d", process_namespace(), getppid());
    return hook_call(&gemini_machine, GEMINI_AGENT, name, socket, event, error) || stops_by_default;
}
