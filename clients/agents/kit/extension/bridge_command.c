#include "bridge_command.h"

#include "proto/fields.h"
#include "proto/support/cleanup.h"

#include <planlatch/outcome.h>

static bool decode_ask(struct bridge_command *command, const json_t *line,
                       struct planlatch_error *error) {
    command->kind = BRIDGE_ASK;
    command->params = json_object_get(line, "ask");
    command->reads_text = fields_is_true(line, "readsText");
    struct planlatch_request request = {0};
    if (!json_object_get(command->params, "kind") &&
        !planlatch_request_decode(&request, command->params, error))
        return false;

    const json_t *outage = json_object_get(line, "outageMs");
    if (!outage) {
        command->limits = asking_limits_beside_dialog();
        return true;
    }
    command->limits = asking_limits_holding_agent(request.plan_content.length);
    /* JavaScript writes Infinity as null. */
    int64_t outage_ms = json_integer_value(outage);
    if (!json_is_true(outage))
        command->limits.outage_ms = outage_ms > 0 ? outage_ms : ASKING_NO_LIMIT;
    return true;
}

static bool decode_text(struct bridge_command *command, const json_t *line,
                        struct planlatch_error *error) {
    command->event = (struct review_event){.kind = REVIEW_TEXT, .text = fields_peek(line, "text")};
    if (!command->event.text.data)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "text must be a string");
    return true;
}

static bool decode_confirm(struct bridge_command *command, const json_t *line,
                           struct planlatch_error *error) {
    struct planlatch_text effect = fields_peek(line, "confirm");
    const char *reason = fields_peek(line, "reason").data;
    if (planlatch_text_is(effect, "applied"))
        command->event.kind = REVIEW_APPLIED;
    else if (planlatch_text_is(effect, "late"))
        command->event.kind = REVIEW_MOVED_ON;
    else if (planlatch_text_is(effect, "changed"))
        command->event.kind = REVIEW_CHANGED;
    else if (planlatch_text_is(effect, "failed") && reason)
        command->event = (struct review_event){.kind = REVIEW_FAILED, .reason = reason};
    else
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "confirm must be applied, late, changed, or failed with a reason");
    return true;
}

static bool decode_cancel(struct bridge_command *command, const json_t *line,
                          struct planlatch_error *error) {
    (void)error;
    const json_t *answer = json_object_get(line, "cancel");
    command->event.kind = REVIEW_MOVED_ON;
    if (json_is_object(answer))
        command->event.elsewhere = answer;
    return true;
}

static bool decode_report(struct bridge_command *command, const json_t *line,
                          struct planlatch_error *error) {
    command->kind = BRIDGE_REPORT;
    command->params = json_object_get(line, "report");
    return planlatch_report_decode(&(struct planlatch_report){0}, command->params, error);
}

static bool decode_session(struct bridge_command *command, const json_t *line,
                           struct planlatch_error *error) {
    command->kind = BRIDGE_SESSION;
    command->params = json_object_get(line, "session");
    return session_state_of(command->params) ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "session needs a state");
}

static bool decode_ping(struct bridge_command *command, const json_t *line,
                        struct planlatch_error *error) {
    (void)line, (void)error;
    command->kind = BRIDGE_PING;
    return true;
}

static const struct {
    const char *member;
    bool (*decode)(struct bridge_command *command, const json_t *line,
                   struct planlatch_error *error);
} decoders[] = {
    {"ask", decode_ask},       {"text", decode_text},     {"confirm", decode_confirm},
    {"cancel", decode_cancel}, {"report", decode_report}, {"session", decode_session},
    {"ping", decode_ping},
};

bool bridge_command_decode(struct bridge_command *command, const json_t *line,
                           struct planlatch_error *error) {
    *command = (struct bridge_command){.kind = BRIDGE_EVENT};
    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        if (json_object_get(line, decoders[i].member))
            return decoders[i].decode(command, line, error);
    return planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD, "unknown command");
}
