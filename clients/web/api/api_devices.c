#include "api_devices.h"

#include "clients/web/access/devices.h"
#include "proto/fields.h"

json_t *api_pair(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    (void)daemon;
    return devices_pair(fields_peek(params, "code").data, error);
}

json_t *api_device_used(struct daemon_client *daemon, json_t *params,
                        struct planlatch_error *error) {
    (void)params;
    return !daemon->device || devices_note_use(daemon->device, error) ? json_object() : NULL;
}
