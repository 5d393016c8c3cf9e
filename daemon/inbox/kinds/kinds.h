/* What differs between the kinds of item. Their envelope, their life and their table are shared. */
#pragma once

#include "daemon/store/records/items.h"

/* The most that a question or a permission prompt may hold. It travels whole in every record. */
#define ASK_BYTES_MAX ((size_t)1 << 20)

struct kind_rules {
    /* Checks the kind's own params, and gives them as the start of a record, with a `summary`. */
    json_t *(*decode_ask)(struct fields *params);

    /* A copy of an answer, checked against the item's `ask`. That is NULL for an answer in the
     * agent's own dialog, which may offer more than the item. */
    json_t *(*decode_answer)(struct fields *answer, const json_t *ask);

    /* Optional, in place of that for a person's answer. The first checks it and writes it into the
     * record. The second gives it back for the agent, unless the record has it as `answer`. */
    bool (*take_answer)(struct database *database, struct item *item, const json_t *answer);
    json_t *(*answer_of)(const json_t *record, const json_t *edit);

    /* Optional: whether history keeps one that has ended. One that it does not keep hands its draft
     * on to its session's next. */
    bool (*is_history)(const json_t *record);

    const char *long_text; /* the param that has revisions, and is stored apart; or NULL */
    bool supersedes;       /* its session's last one of this kind */
};

extern const struct kind_rules plan_rules, question_rules, permission_rules, turn_rules;

const struct kind_rules *rules_of(enum kind kind);

/* The `kind`, which may be "all" or absent, and `turns` of a call, unless it sees just one kind. */
struct kind_filter kinds_read_filter(struct fields *params, enum kind among);

/* The start of a record, from the params of plan.request or item.ask. *content borrows its long
 * text, if it has one. */
json_t *kinds_decode_ask(struct fields *params, enum kind among, const json_t **content);

/* These check an answer, and write it into the record. */
bool kinds_take_answer(struct database *database, struct item *item, const json_t *answer);
bool kinds_take_answer_elsewhere(struct item *item, const json_t *answer,
                                 struct planlatch_error *error);

/* What the agent gets once the item has ended. `edit` may be NULL. */
json_t *kinds_result(const struct item *item, const json_t *edit);

/* For the kinds that have an `ask`. */

bool kinds_has_option(const json_t *options, const char *name, struct planlatch_text value);

/* Opens `ask`, and checks its size. */
struct fields kinds_open_ask(struct fields *params);

/* Checks that `options` is a short list of objects with these texts, of which the first `required`
 * must be there and the very first must differ. Copies it into `into`. */
void kinds_copy_options(struct fields *holder, const char *const *names, size_t required,
                        size_t count_max, json_t *into);
