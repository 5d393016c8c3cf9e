#include "turn_step.h"

#include "clients/agents/kit/session/review.h"
#include "outcomes.h"
#include "proto/fields.h"
#include "proto/support/cleanup.h"
#include "proto/text.h"

#include <string.h>

#define OUTCOME_MS 400 /* a prompt that is kept is written just before its outcome */

/* A dialog opens a moment before its hook has started, and closes a moment after it has answered.
 */
#define DIALOG_MS 500

bool turn_is_notification(const json_t *prompt) {
    return string_after(json_string_value(prompt), "<task-notification>");
}

static void keep(json_t **place, const json_t *value) {
    json_keep(place, json_is_string(value) ? value : NULL);
}

static void close_prompt(struct turn *turn, struct open_prompt *prompt) {
    json_decref(prompt->text);
    json_decref(prompt->turn);
    turn->open_count--;
    memmove(prompt, prompt + 1, (size_t)(turn->open + turn->open_count - prompt) * sizeof *prompt);
}

void turn_deinit(struct turn *turn) {
    while (turn->open_count)
        close_prompt(turn, turn->open);
    json_decref(turn->id);
    json_decref(turn->cwd);
    json_decref(turn->mode);
    json_decref(turn->prompt);
    json_decref(turn->submitted);
    json_decref(turn->queued);
    *turn = (struct turn){0};
}

static void accept_prompt(struct turn *turn, const json_t *text) {
    if (!turn_is_notification(text))
        keep(&turn->prompt, text);
    keep(&turn->submitted, NULL);
}

static struct open_prompt *find_prompt(struct turn *turn, const json_t *text) {
    for (size_t i = 0; i < turn->open_count; i++)
        if (json_equal(turn->open[i].text, text) && json_equal(turn->open[i].turn, turn->id))
            return &turn->open[i];
    return NULL;
}

static void submit(struct turn *turn, const json_t *text, int64_t wall_time) {
    if (!json_is_string(text) || find_prompt(turn, text))
        return;
    if (turn->open_count == TURN_OPEN_PROMPTS_MAX)
        close_prompt(turn, turn->open);
    turn->open[turn->open_count++] = (struct open_prompt){.text = json_incref((json_t *)text),
                                                          .turn = json_incref(turn->id),
                                                          .submitted_at = wall_time};
}

void turn_take_hook(struct turn *turn, const json_t *hook, int64_t wall_time) {
    if (json_object_get(hook, "agent_id") || fields_is(hook, "hook_event_name", "SessionEnd"))
        return;
    if (fields_peek(hook, "permission_mode").data && !fields_is(hook, "permission_mode", "plan"))
        keep(&turn->mode, json_object_get(hook, "permission_mode"));
    if (fields_peek(hook, "cwd").data) /* a tool may have moved it, as to a new worktree */
        keep(&turn->cwd, json_object_get(hook, "cwd"));
    bool is_of_turn = json_equal(turn->id, json_object_get(hook, "prompt_id"));
    bool is_stop = fields_is(hook, "hook_event_name", "Stop");
    bool is_prompt = fields_is(hook, "hook_event_name", "UserPromptSubmit");
    /* A queued prompt had its hook as it was typed, so its own turn begins with none. */
    if (!is_of_turn && turn->queued && fields_peek(hook, "prompt_id").data) {
        json_auto_t *queued = TAKE(turn->queued);
        if (!is_prompt)
            accept_prompt(turn, queued);
    }
    /* No hook follows a prompt that is blocked. So any other hook of its turn shows that the turn's
     * first was not. A prompt that is typed during a turn has that turn's id. */
    if (!is_prompt && is_of_turn && turn->submitted) {
        struct open_prompt *first = find_prompt(turn, turn->submitted);
        accept_prompt(turn, turn->submitted);
        if (first)
            close_prompt(turn, first);
    }
    if (!is_prompt && !is_stop)
        return;
    if (!is_of_turn)
        keep(&turn->submitted, is_prompt ? json_object_get(hook, "prompt") : NULL);
    keep(&turn->id, json_object_get(hook, "prompt_id"));
    if (is_prompt)
        submit(turn, json_object_get(hook, "prompt"), wall_time);
}

json_t *turn_open_prompts(const struct turn *turn) {
    json_t *texts = json_array();
    for (size_t i = 0; i < turn->open_count; i++)
        json_array_append(texts, turn->open[i].text);
    return texts;
}

json_t *turn_last_prompt(const struct turn *turn) {
    return turn->submitted ? turn->submitted : turn->prompt;
}

/* An outcome is for the prompt that it quotes, or else for the newest. */
static json_t *take_outcome(struct turn *turn, const json_t *entry) {
    struct open_prompt *ended = turn->open_count ? &turn->open[turn->open_count - 1] : NULL;
    struct planlatch_text quoted = claude_prompt_quoted_in(entry);
    for (size_t i = 0; quoted.data && i < turn->open_count; i++)
        if (review_same_text(quoted, planlatch_text_of_json(turn->open[i].text)))
            ended = &turn->open[i];
    json_auto_t *prompts = turn_open_prompts(turn);
    json_t *report = claude_outcome_report(entry, ended ? ended->text : NULL, prompts);
    if (!report || !ended)
        return report;
    if (json_equal(ended->text, turn->submitted))
        keep(&turn->submitted, NULL);
    close_prompt(turn, ended);
    return report;
}

/* The transcript is written in batches, so the last turn's reply may still be arriving. */
static bool is_later_reply(const json_t *entry, const struct open_prompt *prompt) {
    int64_t written_at;
    return fields_is(entry, "type", "assistant") &&
           planlatch_time_parse(fields_peek(entry, "timestamp").data, &written_at) &&
           written_at > prompt->submitted_at;
}

/* One that is typed during a turn comes as an attachment. If it is blocked, it leaves no entry. */
static bool holds_prompt(const json_t *entry, const json_t *text) {
    return json_equal(json_object_get(json_object_get(entry, "attachment"), "prompt"), text) ||
           (fields_is(entry, "type", "user") &&
            json_equal(json_object_get(json_object_get(entry, "message"), "content"), text));
}

/* Any other operation takes prompts out, for the running turn or for the input box. */
static void follow_queue(struct turn *turn, const json_t *entry) {
    const json_t *text = json_object_get(entry, "content");
    if (fields_is(entry, "operation", "enqueue")) {
        if (find_prompt(turn, text) && !json_equal(text, turn->submitted))
            keep(&turn->queued, text);
    } else if (!fields_is(entry, "operation", "dequeue")) {
        keep(&turn->queued, NULL);
    }
}

json_t *turn_take_entry(struct turn *turn, const json_t *entry, int64_t now) {
    if (fields_is(entry, "type", "queue-operation"))
        follow_queue(turn, entry);
    if (fields_is(entry, "type", "system"))
        return take_outcome(turn, entry);
    for (struct open_prompt *prompt = turn->open; prompt < turn->open + turn->open_count;
         prompt++) {
        prompt->has_passed |= holds_prompt(entry, prompt->text);
        if (!prompt->due && (prompt->has_passed || is_later_reply(entry, prompt)))
            prompt->due = now + OUTCOME_MS;
    }
    return NULL;
}

static void settle_prompts(struct turn *turn, int64_t now) {
    for (struct open_prompt *prompt = turn->open; prompt < turn->open + turn->open_count;) {
        if (!prompt->due || now < prompt->due) {
            prompt++;
            continue;
        }
        if (prompt->has_passed && json_equal(prompt->turn, turn->id))
            accept_prompt(turn, prompt->text);
        close_prompt(turn, prompt);
    }
}

bool turn_take_status(struct turn *turn, bool has_dialog, int64_t now) {
    settle_prompts(turn, now);
    if (!has_dialog)
        turn->dialog_due = 0;
    else if (!turn->dialog_due)
        turn->dialog_due = now + DIALOG_MS;
    return has_dialog && now >= turn->dialog_due;
}

int64_t turn_due(const struct turn *turn, int64_t now) {
    int64_t due = turn->dialog_due > now ? turn->dialog_due : 0;
    for (size_t i = 0; i < turn->open_count; i++)
        if (turn->open[i].due && (!due || turn->open[i].due < due))
            due = turn->open[i].due;
    return due;
}
