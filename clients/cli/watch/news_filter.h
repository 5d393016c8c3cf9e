/* Which notifications are news, for the person or for a script. Each hears of a thing once. */
#pragma once

#include "clients/notify/news.h"
#include "proto/items/kind.h"

struct news_filter {
    struct kind_filter kinds;
    bool wants_finished_turns; /* those that finished or were stopped, beside the failures */
    bool wants_marks;          /* sessions that are marked `unseen` */
    json_t *announced;         /* by `ref`, the state and `since` that each was announced in */
};

/* Gives a copy of the notification as it passes this filter, and sets *weight. */
json_t *news_filter_weigh(struct news_filter *filter, const json_t *notification,
                          enum news_weight *weight);
