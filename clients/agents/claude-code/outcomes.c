#include "outcomes.h"

#include "clients/agents/kit/tell.h"
#include "decision.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>

bool claude_frame_has(struct planlatch_text line, const char *needle) {
    return memmem(line.data, line.length, needle, strlen(needle)) != NULL;
}

json_t *claude_parse_frame(struct planlatch_text line) {
    AUTO_FREE char *copy = alloc_string(line);
    return planlatch_json_parse(copy, line.length, JSON_DECODE_INT_AS_REAL, NULL);
}

json_t *claude_outcome_frame(struct planlatch_text line) {
    return claude_frame_has(line, "\"prompt_submit_outcome\"") ? claude_parse_frame(line) : NULL;
}

static json_t *outcome_in(const json_t *entry) {
    json_t *ending = json_object_get(entry, "promptSubmitEnding");
    if (!ending)
        return json_incref(json_object_get(entry, "prompt_submit_outcome"));
    json_t *outcome = json_object();
    json_object_update(outcome, json_object_get(ending, "ending"));
    json_object_set(outcome, "promptKept", json_object_get(ending, "promptKept"));
    return outcome;
}

bool claude_report_outcome(const char *socket, const json_t *entry) {
    json_auto_t *outcome = outcome_in(entry);
    struct planlatch_report report = {
        .agent = planlatch_text_of(CLAUDE_AGENT),
        .session_id =
            fields_peek(entry, json_object_get(entry, "sessionId") ? "sessionId" : "session_id"),
        .cwd = fields_peek(entry, "cwd"),
        .event_id = fields_peek(entry, "uuid"),
    };
    if (!fields_is(entry, "type", "system") ||
        !planlatch_outcome_decode(&report.outcome, outcome, NULL))
        return false;
    /* The type has no reason beside no_verdict, though newer versions send one. */
    if (report.outcome.kind == PLANLATCH_OUTCOME_NO_VERDICT)
        report.detail = fields_peek(outcome, "reason");
    tell_report(socket, &report);
    return true;
}

void claude_report_outcomes(const char *socket, json_t *frames) {
    for (size_t i = 0; i < json_array_size(frames); i++)
        claude_report_outcome(socket, json_array_get(frames, i));
    json_array_clear(frames);
}
