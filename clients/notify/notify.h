/* Desktop notifications, over the session bus. */
#pragma once

#include <planlatch/error.h>

struct sd_bus;

struct notifier {
    struct sd_bus *bus;
    json_t *shown; /* the notification of each pending plan, by its id */
};

bool notifier_open(struct notifier *notifier, struct planlatch_error *error);
void notifier_deinit(struct notifier *notifier);

/* Shows a new plan or an ended prompt, or withdraws a plan that is gone. A failure is only
 * complained of, since the desktop may come back. */
void notifier_follow(struct notifier *notifier, const json_t *notification);
