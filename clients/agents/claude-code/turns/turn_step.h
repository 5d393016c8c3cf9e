/* Which prompt led to a session's turn, and whether it waits in a dialog. These are pure step
 * functions; events.c feeds them.
 *
 * Another hook may block a prompt, and then only the transcript says so, if anything does. So a
 * prompt becomes the session's only once it has been seen to pass. */
#pragma once

#include "clients/agents/claude-code/process.h"

#define TURN_OPEN_PROMPTS_MAX 8

/* A prompt whose fate the transcript has yet to show. */
struct open_prompt {
    json_t *text, *turn;
    int64_t submitted_at; /* on the transcript's clock */
    bool has_passed;
    int64_t due; /* when to stop waiting for an outcome; 0 for never */
};

/* Start from {0}. */
struct turn {
    json_t *id, *cwd;
    json_t *mode;      /* the last permission mode seen, other than plan mode */
    json_t *prompt;    /* the person's last one that passed the hooks */
    json_t *submitted; /* this turn's first, until it is known to have passed */
    json_t *queued;    /* one that was typed in mid-turn, has passed, and waits for the next turn */
    struct open_prompt open[TURN_OPEN_PROMPTS_MAX]; /* the oldest first */
    size_t open_count;
    int64_t dialog_due; /* when a dialog that has no item counts as a wait; 0 if there is none */
};

void turn_deinit(struct turn *turn);

/* `wall_time` is on the transcript's clock. */
void turn_take_hook(struct turn *turn, const json_t *hook, int64_t wall_time);

/* Takes an entry of the transcript. Gives the params of prompt.report if it is an outcome. */
json_t *turn_take_entry(struct turn *turn, const json_t *entry, int64_t now);

/* `has_dialog` says that one is up, with no item in the inbox. True once that counts as a wait. */
bool turn_take_status(struct turn *turn, bool has_dialog, int64_t now);

/* When turn_take_status is next of use by itself; 0 for never. */
int64_t turn_due(const struct turn *turn, int64_t now);

/* The texts that a hook may yet block, or may have blocked. */
json_t *turn_open_prompts(const struct turn *turn);

/* The last prompt, which a hook may yet block. NULL before the first. */
json_t *turn_last_prompt(const struct turn *turn);

/* Whether Claude itself has submitted this prompt, as it does when a background task has ended. */
bool turn_is_notification(const json_t *prompt);
