/* How every UI words a record. All results are safe, one-line text; free those that are `char *`.
 */
#pragma once

#include <planlatch/outcome.h>
#include <planlatch/plan.h>

/* What a state or a piece of text should look like. */
enum tone {
    TONE_PLAIN,
    TONE_FAINT,
    TONE_STRONG,
    TONE_ACCENT,
    TONE_GOOD,
    TONE_WARNING,
    TONE_BAD,
};

/* Eight characters of a random id, and the whole of one that a person chose. */
char *word_short_id(struct planlatch_text request_id);
/* Agents choose ids, and people paste them into a shell. */
bool word_is_shell_safe(const char *id);

/* A non-empty text as one word of a command line, quoted if need be. */
char *word_for_shell(struct planlatch_text text);

char *word_project(struct planlatch_text cwd);

/* A label: "-" when the text is absent or empty, and cut when it is longer than any screen. */
char *word_or_dash(struct planlatch_text text);

/* Such as "45s", "12m", "3h" and "2d". */
char *word_age(int64_t since, int64_t now);
char *word_local_time(int64_t time);

/* A word or two: "pending", "approved", "not applied". */
const char *word_state(const struct planlatch_plan *plan);
enum tone word_state_tone(const struct planlatch_plan *plan);

/* A sentence or two on how the plan ended, and on whether an answer reached its agent. */
char *word_ending(const struct planlatch_plan *plan);

/* "approved as autopilot, with edits auto-approved", or "rejected". */
char *word_response(const struct planlatch_response *response);

/* Of a comment: "line 3" or "lines 3-5". */
char *word_comment_lines(const json_t *json);

/* What the person wrote beside their comments, untrusted and not yet safe; may be absent. */
struct planlatch_text word_feedback(const struct planlatch_plan *plan);

/* The same with the comments in it, as the agent got it. */
struct planlatch_text word_feedback_as_sent(const struct planlatch_plan *plan);

/* Whether it names a host that is not this one. */
bool word_is_remote(const struct planlatch_plan *plan);

/* What ended a prompt, and whether the model will still see it. */
const char *word_outcome(const struct planlatch_outcome *outcome);
const char *word_prompt_fate(const struct planlatch_outcome *outcome);

/* The hook's own words, untrusted and not yet safe; may be absent. */
struct planlatch_text word_outcome_reason(const struct planlatch_report *report);
