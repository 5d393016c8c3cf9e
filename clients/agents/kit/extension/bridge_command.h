/* What a line from an extension means. bridge.h lists the lines. */
#pragma once

#include "clients/agents/kit/asking.h"
#include "clients/agents/kit/review.h"

#include <planlatch/outcome.h>

enum bridge_command_kind {
    BRIDGE_ASK,    /* with `request`, `limits` and `reads_text` */
    BRIDGE_EVENT,  /* with `event`, for the review that is under way */
    BRIDGE_REPORT, /* with `report` */
};

/* It borrows from the line, and `event` may point to `elsewhere`, so do not copy it. */
struct bridge_command {
    enum bridge_command_kind kind;
    const json_t *request;
    struct asking_limits limits;
    bool reads_text;
    struct review_event event;
    struct planlatch_response elsewhere;
    struct planlatch_report report;
};

bool bridge_command_decode(struct bridge_command *command, const json_t *line,
                           struct planlatch_error *error);
