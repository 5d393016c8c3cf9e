#include <planlatch/outcome.h>

#include "proto/fields.h"

static const char *const kind_names[PLANLATCH_OUTCOME_COUNT] = {
    [PLANLATCH_OUTCOME_BLOCKED_BY_HOOK] = "blocked_by_hook",
    [PLANLATCH_OUTCOME_STOPPED_BY_HOOK] = "stopped_by_hook",
    [PLANLATCH_OUTCOME_DROPPED_BY_HOOK] = "dropped_by_hook",
    [PLANLATCH_OUTCOME_NOT_PASSED_ON] = "not_passed_on",
    [PLANLATCH_OUTCOME_NO_VERDICT] = "no_verdict",
};

static const char *const no_verdict_names[PLANLATCH_NO_VERDICT_COUNT] = {
    [PLANLATCH_NO_VERDICT_REMOTE_RUN_FAILED] = "remote_run_failed",
    [PLANLATCH_NO_VERDICT_REMOTE_RUN_TIMED_OUT] = "remote_run_timed_out",
    [PLANLATCH_NO_VERDICT_INTERRUPTED] = "interrupted",
    [PLANLATCH_NO_VERDICT_REMOTE_RUNNER_REFUSED] = "remote_runner_refused",
    [PLANLATCH_NO_VERDICT_UNSUPPORTED_IN_CLOUD_SESSION] = "unsupported_in_cloud_session",
    [PLANLATCH_NO_VERDICT_OUTPUT_DISTRUSTED] = "output_distrusted",
    [PLANLATCH_NO_VERDICT_CALLBACK_TIMED_OUT] = "callback_timed_out",
    [PLANLATCH_NO_VERDICT_HOOK_FAILED] = "hook_failed",
    [PLANLATCH_NO_VERDICT_HOOK_TIMED_OUT] = "hook_timed_out",
    [PLANLATCH_NO_VERDICT_HOOKS_NEVER_RAN] = "hooks_never_ran",
    [PLANLATCH_NO_VERDICT_PERSONAL_CONFIG_REFUSED] = "personal_config_refused",
    [PLANLATCH_NO_VERDICT_REWRITE_UNPLACEABLE] = "rewrite_unplaceable",
};

#define IN_REPORT(member) offsetof(struct planlatch_report, member)

static const struct text_member report_texts[] = {{"agent", IN_REPORT(agent)},
                                                  {"sessionId", IN_REPORT(session_id)},
                                                  {"cwd", IN_REPORT(cwd)},
                                                  {"host", IN_REPORT(host)},
                                                  {"eventId", IN_REPORT(event_id)},
                                                  {"detail", IN_REPORT(detail)},
                                                  {0}};

const char *planlatch_outcome_kind_name(enum planlatch_outcome_kind kind) {
    return kind_names[kind];
}

const char *planlatch_no_verdict_kind_name(enum planlatch_no_verdict_kind kind) {
    return no_verdict_names[kind];
}

bool planlatch_outcome_decode(struct planlatch_outcome *outcome, const json_t *json,
                              struct planlatch_error *error) {
    struct fields fields = fields_open(json, "outcome", error);
    const char *kept = fields_spelling(&fields, "prompt_kept", "promptKept");
    fields_require(&fields, kept);
    *outcome = (struct planlatch_outcome){
        .prompt_kept = fields_boolean(&fields, kept),
        .kind =
            fields_name_index(fields_text(&fields, "kind"), kind_names, PLANLATCH_OUTCOME_COUNT),
    };
    if (outcome->kind == PLANLATCH_OUTCOME_NO_VERDICT) {
        const char *name = fields_spelling(&fields, "no_verdict_kind", "noVerdictKind");
        outcome->no_verdict_kind = fields_name_index(fields_text(&fields, name), no_verdict_names,
                                                     PLANLATCH_NO_VERDICT_COUNT);
    } else if (outcome->kind) {
        outcome->reason = fields_text(&fields, "reason");
    }
    return fields.ok;
}

json_t *planlatch_outcome_encode(const struct planlatch_outcome *outcome) {
    json_t *json = json_object();
    fields_put_new(json, "kind", json_string(kind_names[outcome->kind]));
    fields_put_new(json, "no_verdict_kind",
                   json_string(no_verdict_names[outcome->no_verdict_kind]));
    fields_put_new(json, "prompt_kept", json_boolean(outcome->prompt_kept));
    fields_put_text(json, "reason", outcome->reason);
    return json;
}

bool planlatch_report_decode(struct planlatch_report *report, const json_t *json,
                             struct planlatch_error *error) {
    struct fields fields = fields_open(json, "", error);
    fields_require(&fields, "outcome");
    fields_read_texts(&fields, report_texts, report);
    return fields.ok &&
           planlatch_outcome_decode(&report->outcome, fields_get(&fields, "outcome"), error);
}

json_t *planlatch_report_encode(const struct planlatch_report *report) {
    json_t *json = fields_encode_texts(report_texts, report);
    fields_put_new(json, "outcome", planlatch_outcome_encode(&report->outcome));
    return json;
}
