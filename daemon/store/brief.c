#include "brief.h"

#include "proto/support/alloc.h"

#include <string.h>

#define TEXTS_OF(plan)                                                                             \
    &(plan)->previous_request_id, &(plan)->request.request_id, &(plan)->request.summary,           \
        &(plan)->request.agent, &(plan)->request.session_id, &(plan)->request.cwd,                 \
        &(plan)->request.host, &(plan)->request.model, &(plan)->request.tmux_socket,               \
        &(plan)->request.tmux_pane, &(plan)->request.action_notes[PLANLATCH_ACTION_EXIT_ONLY],     \
        &(plan)->request.action_notes[PLANLATCH_ACTION_INTERACTIVE],                               \
        &(plan)->request.action_notes[PLANLATCH_ACTION_AUTOPILOT],                                 \
        &(plan)->request.action_notes[PLANLATCH_ACTION_AUTOPILOT_FLEET],                           \
        &(plan)->request.plan_config.model, &(plan)->request.plan_config.reasoning_effort,         \
        &(plan)->request.plan_config.context_tier, &(plan)->request.session_config.model,          \
        &(plan)->request.session_config.reasoning_effort,                                          \
        &(plan)->request.session_config.context_tier

size_t brief_text_bytes(const struct planlatch_plan *plan) {
    const struct planlatch_text *texts[] = {TEXTS_OF(plan)};
    size_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        bytes += texts[i]->length;
    return bytes;
}

char *brief_detach(struct planlatch_plan *plan) {
    struct planlatch_text *texts[] = {TEXTS_OF(plan)};
    char *memory = alloc_zeroed(brief_text_bytes(plan) + COUNT_OF(texts), 1), *next = memory;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i]->data)
            texts[i]->data = memcpy(next, texts[i]->data, texts[i]->length);
        next += texts[i]->length + 1;
    }
    plan->request.plan_content = (struct planlatch_text){0};
    return memory;
}
