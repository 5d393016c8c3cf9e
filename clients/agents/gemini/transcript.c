#include "transcript.h"

#include "clients/agents/kit/items/model_words.h"
#include "held_turn.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

#define BLOCKED "Agent execution blocked: "
#define STOPPED "Agent execution stopped: "
#define API_ERROR "[API Error"
#define NO_RESPONSE "[no response text]"

/* AfterAgent follows most errors of the API at once, and some never. */
#define AFTER_AGENT_LAG_MS 3000

void transcript_forget_turn(struct gemini *gemini) {
    json_decref(TAKE(gemini->message));
    json_decref(TAKE(gemini->error));
    gemini->fails_at = 0;
}

struct turn_ending transcript_ending(const struct gemini *gemini, struct planlatch_text response) {
    struct planlatch_text last = fields_peek(gemini->message, "content");
    if (gemini->error)
        return (struct turn_ending){TURN_FAILED, last,
                                    .error = planlatch_text_of_json(gemini->error)};
    /* The response joins every message since the last typed prompt. The transcript has the last by
     * itself, but takes HTML comments out of it. */
    bool is_whole = last.data && response.data &&
                    memmem(response.data, response.length, last.data, last.length);
    return (struct turn_ending){
        TURN_FINISHED,
        .message = is_whole || planlatch_text_is(response, NO_RESPONSE) ? last : response,
        .left_running = planlatch_text_of_json(gemini->left_running.command)};
}

static void end_turn(struct gemini *gemini, struct turn_ending ending) {
    session_end_turn(gemini->call.session, ending);
    session_end_waits(gemini->call.session);
    gemini->prompt_is_open = false;
    gemini->fails_at = 0;
}

static void take_notice(struct gemini *gemini, const char *notice) {
    struct session *session = gemini->call.session;
    const char *blocked = string_after(notice, BLOCKED), *stopped = string_after(notice, STOPPED);
    if (blocked || stopped)
        held_call_take_error(&gemini->call, notice);
    if (strcmp(notice, "Request cancelled.") == 0) {
        held_turn_take_cancel(gemini);
        end_turn(gemini, (struct turn_ending){.outcome = TURN_STOPPED});
    } else if (gemini->prompt_is_open && (blocked || stopped)) {
        session_report_outcome_new(session, blocked ? "blocked_by_hook" : "stopped_by_hook",
                                   !blocked, planlatch_text_of(blocked ? blocked : stopped), NULL);
        session_reply_failed(session, "a hook blocked it");
        session_rest(session);
        gemini->prompt_is_open = false;
    } else if (stopped) {
        session_reply_failed(session, "a hook stopped Gemini");
        end_turn(gemini,
                 strcmp(stopped, WORDS_REJECTED) == 0
                     ? (struct turn_ending){.outcome = TURN_STOPPED}
                     : (struct turn_ending){TURN_FAILED, .error = planlatch_text_of(notice)});
    }
}

/* Other errors, such as an MCP server's, need not end the turn. */
static void take_error(struct gemini *gemini, const char *error) {
    if (gemini->fails_at || gemini->call.session->state != SESSION_WORKING)
        return;
    json_decref(gemini->error);
    gemini->error = json_string(error);
    if (string_after(error, API_ERROR))
        gemini->fails_at = wakeups_now(gemini->process->wakeups) + AFTER_AGENT_LAG_MS;
}

char *transcript_call_name(const char *tool, const json_t *input) {
    AUTO_FREE char *text = json_dumps(input, JSON_SORT_KEYS | JSON_REAL_PRECISION(1));
    return alloc_format("%s %s", tool ? tool : "", text ? text : "");
}

/* Gemini records a message's calls as it schedules them, and again once all have ended. They run
 * in order, and the one that begins last here is shown. */
static void take_calls(const struct gemini *gemini, const json_t *calls) {
    for (size_t i = json_array_size(calls); i-- > 0;) {
        const json_t *call = json_array_get(calls, i), *input = json_object_get(call, "args");
        const char *tool = fields_peek(call, "name").data;
        AUTO_FREE char *name = transcript_call_name(tool, input);
        if (fields_is(call, "status", "scheduled"))
            session_begin_call(gemini->call.session, name, tool, input);
        else
            session_end_call(gemini->call.session, NULL);
        const json_t *result =
            json_object_get(json_array_get(json_object_get(call, "result"), 0), "functionResponse");
        held_call_take_error(&gemini->call,
                             fields_peek(json_object_get(result, "response"), "error").data);
    }
}

struct planlatch_text transcript_description(const struct gemini *gemini, const char *command) {
    size_t i;
    const json_t *call;
    json_array_foreach (json_object_get(gemini->message, "toolCalls"), i, call)
        if (command && fields_is(json_object_get(call, "args"), "command", command))
            return fields_peek(json_object_get(call, "args"), "description");
    return planlatch_text_of(NULL);
}

static void take_message(struct gemini *gemini, json_t *entry) {
    transcript_forget_turn(gemini);
    gemini->message = json_incref(entry);
    gemini->prompt_is_open = false;
    session_accept_prompt(gemini->call.session);
    held_turn_take_answer(gemini);
}

static void take_entry(struct gemini *gemini, json_t *entry) {
    /* What Gemini itself puts into the model's mouth has a list here. */
    const char *text = fields_peek(entry, "content").data;
    if (fields_is(entry, "type", "gemini")) {
        if (text)
            take_message(gemini, entry);
        take_calls(gemini, json_object_get(entry, "toolCalls"));
    } else if (text && fields_is(entry, "type", "error")) {
        take_error(gemini, text);
    } else if (text && !fields_is(entry, "type", "user")) {
        take_notice(gemini, text);
    }
}

void transcript_follow(struct gemini *gemini) {
    struct wakeups *wakeups = gemini->process->wakeups;
    wakeups_on_change(wakeups, gemini->transcript.path);
    for (json_t *entry; (entry = line_tail_next(&gemini->transcript, "\"type\""));
         json_decref(entry))
        take_entry(gemini, entry);
    if (gemini->fails_at > wakeups_now(wakeups)) {
        wakeups_in(wakeups, gemini->fails_at - wakeups_now(wakeups));
    } else if (gemini->fails_at) {
        session_reply_failed(gemini->call.session, json_string_value(gemini->error));
        end_turn(gemini, transcript_ending(gemini, planlatch_text_of(NULL)));
    }
}
