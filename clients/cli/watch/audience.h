/* Which notifications are news, for the person or for a script. Each hears of a thing once. */
#pragma once

#include "clients/notify/news.h"
#include "proto/items/kind.h"

struct audience {
    struct kind_filter kinds;
    bool wants_finished_turns; /* those that finished or were stopped, beside the failures */
    bool wants_marks;          /* sessions that are marked `unseen` */
    json_t *announced;         /* by `ref`, the state and `since` that each was announced in */
};

/* Gives a copy of the notification as this audience gets it, and sets *weight. */
json_t *audience_weigh(struct audience *audience, const json_t *notification,
                       enum news_weight *weight);
