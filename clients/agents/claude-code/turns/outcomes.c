#include "outcomes.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/kit/items/blocked_prompt.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <planlatch/outcome.h>
#include <string.h>

static json_t *outcome_in(const json_t *entry) {
    json_t *ending = json_object_get(entry, "promptSubmitEnding");
    if (!ending)
        return json_incref(json_object_get(entry, "prompt_submit_outcome"));
    json_t *outcome = json_object();
    json_object_update(outcome, json_object_get(ending, "ending"));
    json_object_set(outcome, "promptKept", json_object_get(ending, "promptKept"));
    return outcome;
}

/* What the person is shown is "UserPromptSubmit operation blocked by hook:\n[COMMAND]:
 * REASON\n\nOriginal prompt: PROMPT". It lacks the command where the hook replied in JSON. */
static struct planlatch_text hook_named_in(const char *shown) {
    static const char opening[] = "by hook:\n[";
    const char *start = strchr(shown, '\n') ? strstr(shown, opening) : NULL;
    if (!start || strchr(start, '\n') != strchr(shown, '\n'))
        return (struct planlatch_text){0};
    start += strlen(opening);
    const char *end = strstr(start, "]: ");
    return (struct planlatch_text){end ? start : NULL, end ? (size_t)(end - start) : 0};
}

struct planlatch_text claude_prompt_quoted_in(const json_t *entry) {
    static const char opening[] = "\n\nOriginal prompt: ";
    const char *shown = fields_peek(entry, "content").data;
    const char *start = shown ? strstr(shown, opening) : NULL;
    return planlatch_text_of(start ? start + strlen(opening) : NULL);
}

json_t *claude_outcome_report(const json_t *entry, const json_t *prompt, const json_t *prompts) {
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
        return NULL;
    /* The type has no reason beside no_verdict, though newer versions send one. */
    if (report.outcome.kind == PLANLATCH_OUTCOME_NO_VERDICT)
        report.detail = fields_peek(outcome, "reason");
    json_t *params = planlatch_report_encode(&report);
    AUTO_FREE char *shown = alloc_string(fields_peek(entry, "content"));
    fields_put_text(params, "hook", hook_named_in(shown));
    fields_put_text(params, "prompt",
                    prompt ? planlatch_text_of_json(prompt) : claude_prompt_quoted_in(entry));
    for (size_t i = 0; i < json_array_size(prompts); i++)
        blocked_prompt_remove_from_report(params,
                                          planlatch_text_of_json(json_array_get(prompts, i)));
    return params;
}
