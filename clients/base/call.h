/* How UIs call the daemon. */
#pragma once

#include <planlatch/client.h>

/* As planlatch_client_call. A daemon from before an upgrade may still be running, and has no item.*
 * methods. All its items are plans, so it gets the plan.* method instead. */
json_t *call_daemon_new(struct planlatch_client *client, const char *method, json_t *params,
                        int timeout_ms, struct planlatch_error *error);

/* An item's notification by its two names: "item.asked" for "plan.requested", and the reverse. Any
 * other gives NULL. */
const char *notification_for_items(const json_t *notification);
const char *notification_for_plans(const json_t *notification);
