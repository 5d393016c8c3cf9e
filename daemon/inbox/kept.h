/* Items that stay pending when their asker has gone. */
#pragma once

#include "state.h"

/* Notes in the record since when its asker has been gone, or that it is back. */
bool kept_set_gone(struct inbox *inbox, struct pending *pending, bool is_gone, struct moment now);

/* For an item that has been answered. Its asker has the grace period to collect that. */
void kept_await_collection(struct inbox *inbox, const struct item *item, struct moment now);

/* Marks the answers whose time is up as not applied, as many as the budget allows. */
void kept_give_up_answers(struct inbox *inbox, int *budget, struct moment now);

/* A session has been at work since that time, so its turn from before, if nobody waits for that,
 * has been overtaken. */
void kept_overtake_turn(struct inbox *inbox, const json_t *report, enum planlatch_via via,
                        struct moment now);
