/* When a session's turns begin and end, and what it does meanwhile.
 *
 * A hook begins a turn. Stop and StopFailure end one with news, and an idle status file ends any
 * other. That file begins none, since a command such as /compact makes Claude busy too. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

struct claude;

/* What is known of one turn. Times that end in _at are on the wall clock. */
struct turn_facts {
    int64_t began_at;
    bool is_sequel;
    bool has_run; /* so no hook has blocked its prompt */
    bool was_aborted;
    json_t *said;    /* its newest message in the transcript */
    json_t *command; /* the one that runs in the foreground */
    json_t *request; /* the digest of its newest request to the model */
    int attempt;     /* of that request */
    bool has_error_entry;
    int64_t retry_at;

    json_t *ending; /* the input of its Stop or StopFailure, unless Claude went on after that */
    int64_t ending_at;
    bool awaits_summary; /* the transcript's entry on what all Stop hooks said */
    int64_t due;         /* when it ends with no further sign; 0 for never */
};

/* Start from {0}. */
struct progress {
    json_t *id, *earlier_id; /* the prompt_id of the newest turn, and of the one before */
    struct turn_facts turn;
    json_t *background;  /* the last command that was left in the background */
    bool had_shell;      /* the status file said that one runs */
    bool has_block;      /* in the transcript, since the last summary */
    bool may_be_blocked; /* a Stop of this session has been */
    bool is_only_hook;   /* the last Stop ran no hook but ours */
};

void progress_deinit(struct progress *progress);

/* Whether a hook's input is that of a Stop or a StopFailure. */
bool progress_is_ending(const json_t *event);

/* Takes the input of a hook, or an event of the mod's. */
void progress_take_hook(struct claude *claude, const json_t *event);

bool progress_needs_transcript(const struct claude *claude);
void progress_take_entry(struct claude *claude, const json_t *entry);

/* After each reading of the status file. */
void progress_look(struct claude *claude);

/* The session ends: with a SessionEnd hook, or else by Claude's death. */
void progress_end(struct claude *claude, bool has_died);
