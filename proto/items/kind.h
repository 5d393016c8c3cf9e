/* The kinds of item, and the states of a session. Not part of the public API. */
#pragma once

#include <planlatch/value.h>

enum kind {
    KIND_ANY, /* in a filter; also what an unknown name gives */
    KIND_PLAN,
    KIND_QUESTION,
    KIND_PERMISSION,
    KIND_TURN,
    KIND_COUNT,
};

/* NULL for KIND_ANY. */
const char *kind_name(enum kind kind);
enum kind kind_named(struct planlatch_text name);

/* Of a record, or of the params that ask for one. The first release had plans, and no `kind`. */
enum kind kind_of(const json_t *record);

bool kind_is_among(enum kind kind, enum kind filter);

/* Which kinds a list or a UI gets. Turns are given only to those that ask for them. */
struct kind_filter {
    enum kind among;
    bool has_turns; /* though `among` is KIND_ANY */
};

bool kind_passes(enum kind kind, struct kind_filter filter);

/* For sentences: "plan", "question", "permission prompt", "turn", or "item" for any. */
const char *kind_noun(enum kind kind);

enum session_state {
    SESSION_NONE,
    SESSION_WORKING,
    SESSION_WAITING,
    SESSION_IDLE,
    SESSION_ENDED,
    SESSION_STATE_COUNT,
};

const char *session_state_name(enum session_state state);

/* Of a session's record, or of the params of session.report. */
enum session_state session_state_of(const json_t *record);
