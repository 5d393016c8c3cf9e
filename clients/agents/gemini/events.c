/* Follows one session through its hooks, and through its transcript, which alone shows Esc and a
 * prompt that another hook has ended. */
#include "events.h"

#include "clients/agents/kit/hooks/hook.h"
#include "clients/agents/kit/hooks/line_tail.h"
#include "clients/base/system/file.h"
#include "headless.h"
#include "held_call.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

/* The key of a dialog that no hook holds back. */
#define DIALOG json_true()

struct gemini {
    struct wakeups *wakeups;
    struct held_call call;
    struct line_tail transcript;
    bool prompt_is_open; /* nothing has shown yet that the model got it */
    bool has_ended;
};

static void end_turn(const struct gemini *gemini, const json_t *message) {
    session_rest(gemini->call.session, message);
    session_end_waits(gemini->call.session);
}

static void take_notice(struct gemini *gemini, const char *notice) {
    static const struct {
        const char *opening, *kind;
        bool keeps_prompt;
    } endings[] = {{"Agent execution blocked: ", "blocked_by_hook", false},
                   {"Agent execution stopped: ", "stopped_by_hook", true}};
    if (strcmp(notice, "Request cancelled.") == 0)
        end_turn(gemini, NULL);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t length = strlen(endings[i].opening);
        if (strncmp(notice, endings[i].opening, length) != 0)
            continue;
        if (gemini->prompt_is_open)
            session_report_outcome_new(gemini->call.session, endings[i].kind,
                                       endings[i].keeps_prompt, planlatch_text_of(notice + length),
                                       NULL);
        gemini->prompt_is_open = false;
        held_call_take_error(&gemini->call, notice);
        end_turn(gemini, NULL);
    }
}

static void take_reply(struct gemini *gemini, const json_t *entry) {
    gemini->prompt_is_open = false;
    session_accept_prompt(gemini->call.session);
    size_t i;
    const json_t *call;
    json_array_foreach (json_object_get(entry, "toolCalls"), i, call) {
        const json_t *result =
            json_object_get(json_array_get(json_object_get(call, "result"), 0), "functionResponse");
        held_call_take_error(&gemini->call,
                             fields_peek(json_object_get(result, "response"), "error").data);
    }
}

static bool look(void *context) {
    struct gemini *gemini = context;
    wakeups_on_change(gemini->wakeups, gemini->transcript.path);
    for (json_t *entry; (entry = line_tail_next(&gemini->transcript, "\"type\""));
         json_decref(entry)) {
        const char *notice = fields_peek(entry, "content").data;
        if (fields_is(entry, "type", "gemini"))
            take_reply(gemini, entry);
        else if (fields_is(entry, "type", "error"))
            end_turn(gemini, json_object_get(entry, "content"));
        else if (notice && !fields_is(entry, "type", "user"))
            take_notice(gemini, notice);
    }
    return !gemini->has_ended;
}

static void take_dialog(const struct gemini *gemini, const json_t *event) {
    const json_t *details = json_object_get(event, "details");
    struct wait *held = held_call_wait(&gemini->call);
    if (held) {
        wait_fail(held, "Gemini asked in its own dialog; 'planlatch doctor' may say why");
        return;
    }
    const char *subject = fields_peek(details, "command").data;
    subject = subject ? subject : fields_peek(details, "title").data;
    AUTO_FREE char *title = alloc_format("Gemini asks for permission: %s", subject ? subject : "");
    session_wait_alone(gemini->call.session, DIALOG, title);
}

static void take(void *context, struct hook_caller *hook, const json_t *event) {
    struct gemini *gemini = context;
    struct session *session = gemini->call.session;
    gemini->prompt_is_open = fields_is(event, "hook_event_name", "BeforeAgent");
    json_t *reply = NULL;
    if (gemini->prompt_is_open) {
        session_work(session, json_object_get(event, "prompt"));
        session_end_waits(session);
    } else if (fields_is(event, "hook_event_name", "BeforeTool")) {
        held_call_begin(&gemini->call, hook, event);
        return;
    } else if (fields_is(event, "hook_event_name", "AfterTool")) {
        wait_moved_on_new(session_find(session, DIALOG), NULL);
        if (fields_is(event, "tool_name", GEMINI_PLAN_TOOL) ||
            fields_is(event, "tool_name", GEMINI_QUESTION_TOOL))
            reply = held_call_end(&gemini->call, event);
    } else if (fields_is(event, "hook_event_name", "Notification")) {
        take_dialog(gemini, event);
    } else if (fields_is(event, "hook_event_name", "AfterAgent")) {
        end_turn(gemini, json_object_get(event, "prompt_response"));
    } else {
        gemini->has_ended |= fields_is(event, "hook_event_name", "SessionEnd");
    }
    hook_caller_reply_new(hook, reply);
}

static void lose(void *context, const struct hook_caller *hook) {
    (void)hook;
    struct gemini *gemini = context;
    gemini->call.hook = NULL;
    wait_fail(held_call_wait(&gemini->call), REASON_TOO_LATE);
}

static void *start(const struct session_process *process, const json_t *event) {
    struct gemini *gemini = alloc_zeroed(1, sizeof *gemini);
    gemini->wakeups = process->wakeups;
    gemini->call = (struct held_call){
        .session = session_new(process->loop, process->socket, GEMINI_AGENT,
                               json_object_get(event, "session_id"), json_object_get(event, "cwd"),
                               &gemini->call),
        .is_headless = gemini_is_headless(process->agent),
    };
    gemini->transcript = line_tail_at_end(fields_peek(event, "transcript_path").data);
    return gemini;
}

static void stop(void *context) {
    struct gemini *gemini = context;
    look(gemini); /* a headless run exits as soon as it has recorded a refusal */
    session_free(gemini->call.session);
    line_tail_deinit(&gemini->transcript);
    free(gemini);
}

const struct session_machine gemini_machine = {start, take, lose, look, stop, "GEMINI_CLI"};

bool gemini_hook_run(const char *socket, struct planlatch_error *error) {
    json_auto_t *event = hook_read_event(error);
    if (!event)
        return false;
    fields_put_text(event, GEMINI_PLANS_FOLDER, planlatch_text_of(getenv("GEMINI_PLANS_DIR")));
    /* Gemini takes a hook's stderr for its reply if stdout is empty. So this holds even if the hook
     * is killed, and where --policy has replaced our rules. No complaint may follow it. */
    bool stops_by_default =
        fields_is(event, "hook_event_name", "BeforeTool") && gemini_is_headless(getppid());
    if (stops_by_default)
        file_write_json_new(STDERR_FILENO, held_call_stop(GEMINI_NO_ANSWER));
    return hook_call(&gemini_machine, GEMINI_AGENT, fields_peek(event, "session_id").data, socket,
                     event, error) ||
           stops_by_default;
}
