/* The UserPromptSubmit hook. If another hook ends the prompt, no event follows and only the
 * transcript says so. So this leaves a process that reads the transcript until it is clear what
 * became of the prompt, and returns at once itself. */
#include "clients/agents/kit/hook.h"
#include "events.h"
#include "notes.h"
#include "outcomes.h"
#include "process.h"
#include "proto/fields.h"
#include "proto/support/deadline.h"
#include "transcript.h"

#define LOOK_EVERY_MS 100
#define AFTERMATH_MS 400       /* a kept prompt is written just before its outcome */
#define LONGEST_MS 660000      /* past the default timeout of the other hooks */
#define NO_TRANSCRIPT_MS 60000 /* the session may keep none */

struct prompt {
    const char *socket;
    struct line_tail *transcript;
    const json_t *event;
    bool has_passed;
    struct planlatch_text text; /* absent once it is settled: a later outcome is another prompt's */
    int64_t submitted_at;
    int64_t deadline, transcript_due;
};

/* The transcript is written in batches, so the last turn's reply may still be arriving. */
static bool is_later_reply(const json_t *entry, const struct prompt *prompt) {
    int64_t written_at;
    return fields_is(entry, "type", "assistant") &&
           planlatch_time_parse(fields_peek(entry, "timestamp").data, &written_at) &&
           written_at > prompt->submitted_at;
}

/* One that is typed during a turn comes as an attachment. If it is blocked, it leaves no entry. */
static bool holds_prompt(const json_t *entry, const struct prompt *prompt) {
    const json_t *text = json_object_get(prompt->event, "prompt");
    return json_equal(json_object_get(json_object_get(entry, "attachment"), "prompt"), text) ||
           (fields_is(entry, "type", "user") &&
            json_equal(json_object_get(json_object_get(entry, "message"), "content"), text));
}

static bool is_of_its_turn(const json_t *entry, const struct prompt *prompt) {
    return fields_is(entry, "type", "user") &&
           json_equal(json_object_get(entry, "promptId"),
                      json_object_get(prompt->event, "prompt_id"));
}

static bool look(void *context, uv_loop_t *loop, enum agent_process claude) {
    (void)loop;
    struct prompt *prompt = context;
    struct line_tail *transcript = prompt->transcript;
    bool is_last_look = deadline_left(prompt->deadline) == 0 || claude == AGENT_GONE ||
                        (!transcript->offset && deadline_left(prompt->transcript_due) == 0);
    for (json_t *entry; (entry = line_tail_next(transcript, "\"uuid\"")); json_decref(entry)) {
        bool is_outcome = claude_report_outcome(prompt->socket, entry, prompt->text);
        bool settled = is_outcome || is_later_reply(entry, prompt);
        if (is_outcome && prompt->text.data)
            prompt->has_passed = false;
        prompt->has_passed |= holds_prompt(entry, prompt);
        if (settled)
            prompt->text = (struct planlatch_text){0};
        if ((settled || is_of_its_turn(entry, prompt)) &&
            deadline_left(prompt->deadline) > AFTERMATH_MS)
            prompt->deadline = deadline_in(AFTERMATH_MS);
    }
    if (is_last_look && prompt->has_passed)
        notes_accept_prompt(prompt->event);
    return !is_last_look;
}

bool claude_watch_prompt(struct hook_call *call, struct planlatch_error *error) {
    /* Taken before this hook returns, and so before Claude can write the outcome. */
    AUTO_LINE_TAIL struct line_tail transcript = transcript_from_end(call->event);
    if (!transcript.path || getenv(CLAUDE_HOSTED_VARIABLE))
        return true;
    struct prompt prompt = {
        .socket = call->socket,
        .transcript = &transcript,
        .event = call->event,
        .text = fields_peek(call->event, "prompt"),
        .submitted_at = planlatch_time_now(),
        .deadline = deadline_in(LONGEST_MS),
        .transcript_due = deadline_in(NO_TRANSCRIPT_MS),
    };
    pid_t claude = claude_process();
    return hook_leave_follower(&(struct hook_follower){claude ? claude : getppid(), LOOK_EVERY_MS,
                                                       look, &prompt, NULL, NULL},
                               error);
}
