#include "person.h"

#include "proto/support/auto_client.h"
#include "proto/support/known_agents.h"

#define PATIENCE_MS 1000

/* The daemon decides, as it does for an answer. Without one, this makes the same check itself. */
bool person_check(const char *socket, const char *act, struct planlatch_error *error) {
    struct planlatch_error own, daemons;
    bool is_person = known_agents_check_person(getpid(), 0, act, &own);
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, &daemons);
    json_auto_t *result =
        client ? planlatch_client_call(client, "ui.check", NULL, PATIENCE_MS, &daemons) : NULL;
    if (result || (is_person && daemons.code != PLANLATCH_ERROR_NOT_ALLOWED))
        return true;
    return planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED, "%s",
                          is_person ? daemons.message : own.message);
}
