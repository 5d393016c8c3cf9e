#include "call.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define ITEM_PREFIX "item."

static json_t *call_for_plans(struct planlatch_client *client, const char *item_method,
                              json_t *params, int timeout_ms, struct planlatch_error *error) {
    /* It would ignore these, and list too much. */
    static const char *const newer_filters[] = {"kind", "host", "repo", "branch"};
    for (size_t i = 0; i < COUNT_OF(newer_filters); i++) {
        if (json_object_get(params, newer_filters[i])) {
            planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                           "the running daemon is too old to filter by %s; restart it",
                           newer_filters[i]);
            return NULL;
        }
    }
    AUTO_FREE char *method = alloc_format("plan.%s", item_method + strlen(ITEM_PREFIX));
    json_t *result = planlatch_client_call(client, method, json_incref(params), timeout_ms, error);
    json_object_set(result, "items", json_object_get(result, "plans"));
    return result;
}

json_t *call_daemon_new(struct planlatch_client *client, const char *method, json_t *params,
                        int timeout_ms, struct planlatch_error *error) {
    json_auto_t *kept = params;
    struct planlatch_error failure;
    json_t *result = planlatch_client_call(client, method, json_incref(kept), timeout_ms, &failure);
    if (result)
        return result;
    if (failure.code == PLANLATCH_ERROR_UNKNOWN_METHOD &&
        strncmp(method, ITEM_PREFIX, strlen(ITEM_PREFIX)) == 0)
        return call_for_plans(client, method, kept, timeout_ms, error);
    if (error)
        *error = failure;
    return NULL;
}

static const struct {
    const char *for_items, *for_plans;
} notifications[] = {
    {"item.asked", "plan.requested"},
    {"item.completed", "plan.completed"},
    {"item.updated", "plan.updated"},
};

const char *notification_for_items(const json_t *notification) {
    for (size_t i = 0; i < COUNT_OF(notifications); i++)
        if (fields_is(notification, "method", notifications[i].for_plans))
            return notifications[i].for_items;
    return NULL;
}

const char *notification_for_plans(const json_t *notification) {
    for (size_t i = 0; i < COUNT_OF(notifications); i++)
        if (fields_is(notification, "method", notifications[i].for_items))
            return notifications[i].for_plans;
    return NULL;
}
