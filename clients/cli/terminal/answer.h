/* How approve, reject and answer turn their arguments into the `answer` of item.answer. */
#pragma once

#include "clients/base/system/editor.h"
#include "clients/cli/command.h"

enum answer_verb {
    VERB_APPROVE,
    VERB_REJECT,
    VERB_ANSWER,
};

/* plan_answer.c. `edit` keeps what the person wrote, in case the answer is not taken. */
bool plan_answer_put(json_t *answer, const struct invocation *invocation, enum answer_verb verb,
                     const json_t *record, struct edit *edit, struct planlatch_error *error);

/* ask_answer.c, for a question or a permission prompt. */
bool ask_answer_put(json_t *answer, const struct invocation *invocation, enum answer_verb verb,
                    const json_t *record, struct planlatch_error *error);

/* Prints the ways to answer a pending one, with commands that can answer it and no other. */
void ask_answer_print_ways(const struct invocation *invocation, const json_t *record);
