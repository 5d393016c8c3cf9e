#include "clients/base/complain.h"
#include "clients/base/print_json.h"
#include "clients/view/safe_text.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/auto_client.h"

#include <planlatch/paths.h>

/* The wait is short, because status bars run this command. */
#define STATUS_TIMEOUT_MS 2000

/* Nothing is counted twice, though the daemon's `waiting` takes in the failures. */
static void print_counts(const json_t *status, bool with_working) {
    const struct {
        json_int_t count;
        const char *name;
    } counts[] = {
        {fields_peek_integer(status, "waiting") - fields_peek_integer(status, "failed"), "waiting"},
        {fields_peek_integer(status, "failed"), "failed"},
        {fields_peek_integer(status, "finished"), "finished"}};
    const char *comma = "";
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (!counts[i].count)
            continue;
        printf("%s%lld %s", comma, counts[i].count, counts[i].name);
        comma = ", ";
    }
    if (!*comma)
        fputs("nothing waiting", stdout);
    if (with_working && fields_peek_integer(status, "working"))
        printf(", %lld working", fields_peek_integer(status, "working"));
    putchar('\n');
}

int command_status(const struct invocation *invocation) {
    bool count = invocation_option(invocation, "count"),
         line = invocation_option(invocation, "line");
    if (line && (count || invocation_option(invocation, "json"))) {
        complain("--line goes with neither --count nor --json");
        return EXIT_USAGE;
    }
    struct planlatch_error error;
    AUTO_FREE char *path = planlatch_socket_path(invocation->socket, &error);
    AUTO_CLIENT struct planlatch_client *client =
        path ? planlatch_client_connect(path, &error) : NULL;
    json_auto_t *status =
        client ? planlatch_client_call(client, "daemon.status", NULL, STATUS_TIMEOUT_MS, &error)
               : NULL;
    if (!status && (count || line) && error.code == PLANLATCH_ERROR_UNREACHABLE) {
        puts(count ? "?" : "no daemon");
        return EXIT_NO_DAEMON;
    }
    if (!status)
        return complain_of(&error);
    if (count) {
        printf("%lld\n", fields_peek_integer(status, "waiting"));
    } else if (invocation_option(invocation, "json")) {
        print_json(status);
    } else if (line) {
        print_counts(status, false);
    } else {
        AUTO_FREE char *version = safe_line(fields_peek(status, "version"));
        json_int_t uis = fields_peek_integer(status, "uiClients");
        print_counts(status, true);
        printf("planlatchd %s is running at %s\n%lld UI client%s connected\n", version, path, uis,
               uis == 1 ? "" : "s");
    }
    return EXIT_SUCCESS;
}
