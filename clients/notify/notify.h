/* Desktop notifications, over the session bus. */
#pragma once

#include <planlatch/error.h>

struct sd_bus;

struct notifier {
    struct sd_bus *bus;
    json_t *shown; /* the notification of each item and session that needs a person */
};

bool notifier_open(struct notifier *notifier, struct planlatch_error *error);
void notifier_deinit(struct notifier *notifier);

/* Shows an ended prompt, or an item or session that `is_news`; withdraws what needs nobody any
 * more. A failure is only complained of, since the desktop may come back. */
void notifier_follow(struct notifier *notifier, const json_t *notification, bool is_news);
