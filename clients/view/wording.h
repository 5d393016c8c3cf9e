/* How every UI words a record. Results are safe, one-line text unless noted; free those that are
 * `char *`.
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

/* These take the record of an item, a session or a prompt outcome. */

/* The id of an item or a session, as lists show it. */
char *word_id(const json_t *record);

/* The repository, else the folder's name. */
char *word_project(const json_t *record);

/* The folder that the project is in, which tells two of one name apart. NULL if it is not known. */
char *word_project_parent(const json_t *record);

/* What tells two worktrees of one project apart: the branch, else the folder's name if that is not
 * the project's. NULL if there is neither. */
char *word_worktree(const json_t *record);

/* "shop on fix-cart", or the project alone where no branch is known. */
char *word_place(const json_t *record);

/* "codex on laptop" or "codex subagent on laptop", without the host where none is known. */
char *word_agent_and_host(const json_t *record);

/* Of an item, "plan", "question", "permission", or how a turn ended. Of a session, "terminal": it
 * waits there. */
const char *word_kind(const json_t *record);

/* An item's title, or what a session last said. Untrusted, and not yet safe. */
struct planlatch_text word_title(const json_t *record);

/* One line for a session: what it is doing and for how long, such as "Bash: make test (2m)". With
 * no activity, that title, after "You: " if it is the person's prompt. */
char *word_session_line(const json_t *session, int64_t now);

/* A label: "-" when the text is absent or empty, and cut when it is longer than any screen. */
char *word_or_dash(struct planlatch_text text);

/* Such as "45s", "12m", "3h" and "2d". */
char *word_age(int64_t since, int64_t now);
char *word_local_time(int64_t time);

/* wording_answer.c has these five. */

/* Of an item, a word or two: "pending", "approved", "denied", "not applied". Of a session,
 * "waiting", "working", "idle", or how its turn ended until that has been seen or answered. */
const char *word_state(const json_t *record);
enum tone word_state_tone(const json_t *record);

/* What to know before answering, which may be empty or have several lines. */
char *word_notice(const json_t *record);

/* A sentence or two on how the item ended, and on whether an answer reached its agent. */
char *word_ending(const json_t *record);

/* "approved as autopilot, with edits auto-approved", "allowed once", or "declined". */
char *word_answer(const json_t *record);

/* Of a comment: "line 3", "lines 3-5" or "old line 3". */
char *word_comment_lines(const json_t *json);

/* The same with any path, as in "line 3 of cart.c". */
char *word_comment_place(const json_t *json);

/* What ended a prompt, and whether the model will still see it. */
const char *word_outcome(const struct planlatch_outcome *outcome);
const char *word_prompt_fate(const struct planlatch_outcome *outcome);

/* Which outcome it is, for `delete --prompt`, and whether its prompt's text has gone. */
char *word_prompt_keeping(const json_t *record);

/* The hook's own words, untrusted and not yet safe; may be absent. */
struct planlatch_text word_outcome_reason(const struct planlatch_report *report);
