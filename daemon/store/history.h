/* Finding plans. */
#pragma once

#include "store.h"
#include <planlatch/plan.h>

/* A member that is absent or 0 does not narrow the list. */
struct plan_filter {
    enum planlatch_state state;
    struct planlatch_text session_id, agent;
    struct planlatch_text project; /* a folder's name, or an absolute path and all below it */
    struct planlatch_text search;  /* words */
    int64_t since, until;          /* of createdAt; `until` is excluded */
};

/* Brief records: pending ones oldest first, any other list newest first. */
json_t *store_list_plans(struct store *store, const struct plan_filter *filter, struct page *page,
                         struct planlatch_error *error);

/* The ids, two at most, that start with a prefix. */
json_t *store_match_ids(struct store *store, struct planlatch_text prefix,
                        struct planlatch_error *error);
