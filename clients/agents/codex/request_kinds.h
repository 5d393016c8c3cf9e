/* How each of the server's requests is shown, and how an answer to it is worded. */
#pragma once

#include "thread.h"

struct request_kind {
    const char *title;
    /* The params of item.ask. NULL if only the terminal can ask. */
    json_t *(*describe)(const struct thread *thread, const json_t *request);
    /* NULL if the request does not allow the answer. */
    json_t *(*result)(const struct wait *wait, struct planlatch_error *error);
    /* Whether the call's output came from that result. Without this, the call's status tells. */
    bool (*agrees)(const json_t *output, const json_t *result);
};

/* NULL for one that is not for a person. */
const struct request_kind *request_kind_of(const json_t *request);

/* Names the call that the request is about. NULL if none is known, as for an MCP server's form. */
json_t *request_call_id(const struct thread *thread, const json_t *request);
