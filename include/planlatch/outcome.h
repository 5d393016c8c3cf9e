/* PromptSubmitOutcome: how a submitted prompt ended before any model call. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

enum planlatch_outcome_kind {
    PLANLATCH_OUTCOME_NONE,
    PLANLATCH_OUTCOME_BLOCKED_BY_HOOK,
    PLANLATCH_OUTCOME_STOPPED_BY_HOOK,
    PLANLATCH_OUTCOME_DROPPED_BY_HOOK,
    PLANLATCH_OUTCOME_NOT_PASSED_ON,
    PLANLATCH_OUTCOME_NO_VERDICT,
    PLANLATCH_OUTCOME_COUNT,
};

enum planlatch_no_verdict_kind {
    PLANLATCH_NO_VERDICT_NONE,
    PLANLATCH_NO_VERDICT_REMOTE_RUN_FAILED,
    PLANLATCH_NO_VERDICT_REMOTE_RUN_TIMED_OUT,
    PLANLATCH_NO_VERDICT_INTERRUPTED,
    PLANLATCH_NO_VERDICT_REMOTE_RUNNER_REFUSED,
    PLANLATCH_NO_VERDICT_UNSUPPORTED_IN_CLOUD_SESSION,
    PLANLATCH_NO_VERDICT_OUTPUT_DISTRUSTED,
    PLANLATCH_NO_VERDICT_CALLBACK_TIMED_OUT,
    PLANLATCH_NO_VERDICT_HOOK_FAILED,
    PLANLATCH_NO_VERDICT_HOOK_TIMED_OUT,
    PLANLATCH_NO_VERDICT_HOOKS_NEVER_RAN,
    PLANLATCH_NO_VERDICT_PERSONAL_CONFIG_REFUSED,
    PLANLATCH_NO_VERDICT_REWRITE_UNPLACEABLE,
    PLANLATCH_NO_VERDICT_COUNT,
};

/* NULL for NONE. */
const char *planlatch_outcome_kind_name(enum planlatch_outcome_kind kind);
const char *planlatch_no_verdict_kind_name(enum planlatch_no_verdict_kind kind);

struct planlatch_outcome {
    enum planlatch_outcome_kind kind;
    enum planlatch_no_verdict_kind no_verdict_kind;
    bool prompt_kept;
    struct planlatch_text reason; /* untrusted: show it as plain text and never log it */
};

/* Takes snake_case or camelCase, and normalises: an unknown kind is NONE, and a reason survives
 * only beside a known kind other than no_verdict. */
bool planlatch_outcome_decode(struct planlatch_outcome *outcome, const json_t *json,
                              struct planlatch_error *error);
json_t *planlatch_outcome_encode(const struct planlatch_outcome *outcome);

/* The params of prompt.report: an outcome and where it comes from. */
struct planlatch_report {
    struct planlatch_outcome outcome;
    struct planlatch_text agent, session_id, cwd, host, event_id, detail;
};

bool planlatch_report_decode(struct planlatch_report *report, const json_t *json,
                             struct planlatch_error *error);
json_t *planlatch_report_encode(const struct planlatch_report *report);
