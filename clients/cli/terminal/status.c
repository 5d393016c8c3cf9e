#include "clients/base/complain.h"
#include "clients/base/print_json.h"
#include "clients/view/safe_text.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/auto_client.h"

#include <planlatch/paths.h>

/* The wait is short, because status bars run this command. */
#define STATUS_TIMEOUT_MS 2000

int command_status(const struct invocation *invocation) {
    struct planlatch_error error;
    AUTO_FREE char *path = planlatch_socket_path(invocation->socket, &error);
    AUTO_CLIENT struct planlatch_client *client =
        path ? planlatch_client_connect(path, &error) : NULL;
    json_auto_t *status =
        client ? planlatch_client_call(client, "daemon.status", NULL, STATUS_TIMEOUT_MS, &error)
               : NULL;
    if (!status && invocation_option(invocation, "count") &&
        error.code == PLANLATCH_ERROR_UNREACHABLE) {
        puts("?");
        return EXIT_NO_DAEMON;
    }
    if (!status)
        return complain_of(&error);
    json_int_t pending = json_integer_value(json_object_get(status, "pending"));
    json_int_t waiting = json_integer_value(json_object_get(status, "waiting"));
    if (invocation_option(invocation, "count")) {
        printf("%lld\n", waiting);
        return EXIT_SUCCESS;
    }
    if (invocation_option(invocation, "json")) {
        print_json(status);
        return EXIT_SUCCESS;
    }
    AUTO_FREE char *version = safe_line(fields_peek(status, "version"));
    json_int_t uis = json_integer_value(json_object_get(status, "uiClients"));
    printf("planlatchd %s is running at %s\n%lld plan%s pending, %lld UI client%s connected\n",
           version, path, pending, pending == 1 ? "" : "s", uis, uis == 1 ? "" : "s");
    if (waiting > pending)
        printf("%lld waiting in all, with questions, permission prompts and terminals\n", waiting);
    return EXIT_SUCCESS;
}
