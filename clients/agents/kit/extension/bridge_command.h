/* What a line from an extension means. bridge.h lists the lines. */
#pragma once

#include "clients/agents/kit/daemon/asking.h"
#include "clients/agents/kit/daemon/review.h"

enum bridge_command_kind {
    BRIDGE_ASK,     /* with `params`, `limits` and `reads_text` */
    BRIDGE_EVENT,   /* with `event`, for the review that is under way */
    BRIDGE_REPORT,  /* with `params` */
    BRIDGE_SESSION, /* with `params` */
    BRIDGE_PING,
};

/* It borrows from the line. */
struct bridge_command {
    enum bridge_command_kind kind;
    const json_t *params;
    struct asking_limits limits;
    bool reads_text;
    struct review_event event;
};

bool bridge_command_decode(struct bridge_command *command, const json_t *line,
                           struct planlatch_error *error);
