/* What differs between the kinds of item. Their envelope, their life and their table are shared. */
#pragma once

#include "inbox.h"
#include "proto/fields.h"

/* The most that a question or a permission prompt may hold. It travels whole in every record. */
#define ASK_BYTES_MAX ((size_t)1 << 20)

struct kind_rules {
    /* Checks the kind's own params, and gives them as the start of a record, with a `summary`. A
     * long text that is stored apart is left out, and *content borrows it. */
    json_t *(*decode_ask)(struct fields *params, const json_t **content);

    /* Checks an answer against what the item offers, and writes it into the record. */
    bool (*take_answer)(struct database *database, struct item *item, const json_t *answer,
                        struct planlatch_error *error);

    /* What to record of an answer in the agent's own dialog, which may offer more than the item. */
    json_t *(*decode_elsewhere)(const json_t *answer, struct planlatch_error *error);

    /* What the agent gets once the item has ended. `edit` may be absent. */
    json_t *(*result)(const struct item *item, struct planlatch_text edit);

    bool supersedes; /* its session's last one of this kind */
};

extern const struct kind_rules plan_rules, question_rules, permission_rules;

const struct kind_rules *rules_of(enum kind kind);

/* The start of a record, from the params of plan.request or item.ask. */
json_t *kinds_decode_ask(enum kind kind, const json_t *params, const json_t **content,
                         struct planlatch_error *error);

/* Adds the members that say who asks, from where, and at what prompt. */
void kinds_copy_origin(struct fields *params, json_t *record);

/* Now, or for an imported record the earlier time at which it came to its own daemon. */
json_t *kinds_created_at(const json_t *record, struct moment now);

/* For the kinds that have an `ask` and an `answer`. */

bool kinds_has_option(const json_t *options, const char *name, struct planlatch_text value);

/* Opens `ask`, once it has passed the limit on its size. */
struct fields kinds_open_ask(struct fields *params);

/* Checks that `options` is a short list of objects with these texts, of which the first `required`
 * must be there and the very first must differ. Copies it into `into`. */
void kinds_copy_options(struct fields *holder, const char *const *names, size_t required,
                        size_t count_max, json_t *into);

json_t *kinds_result_with_answer(const struct item *item, struct planlatch_text edit);
