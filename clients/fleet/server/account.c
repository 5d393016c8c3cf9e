/* The least that a machine or a reviewer must be allowed on the server. */
#include "account.h"

#include "clients/base/complain.h"
#include "clients/fleet/wire/wire.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"

int account_print(const char *name, bool is_reviewer) {
    struct planlatch_error error;
    char password[33];
    if (!id_fill_random(password, sizeof password, &error))
        return complain_of(&error);
    enum wire_direction reads = is_reviewer ? WIRE_FROM : WIRE_TO;
    const char *machines = is_reviewer ? "*" : name;
    AUTO_FREE char *sent = wire_subject(is_reviewer ? WIRE_TO : WIRE_FROM, machines, ">");
    AUTO_FREE char *read = wire_subject(reads, machines, ">");
    AUTO_FREE char *inbox = wire_inbox(is_reviewer ? NULL : name);
    printf("# --server tls://%s:%s@HOST\n", name, password);
    printf("{\n  user: \"%s\", password: \"%s\"\n  permissions: {\n", name, password);
    printf("    subscribe: [\"%s.>\"]\n    publish: [\n      \"%s\"\n", inbox, sent);
    printf("      \"$JS.API.CONSUMER.CREATE.%s.*.%s\"\n", wire_stream(reads), read);
    printf("      \"$JS.FC.%s.>\"\n", wire_stream(reads));
    /* With js_ack_fc_v2, a domain and an account come first. */
    printf("      \"$JS.FC.*.*.%s.>\"\n", wire_stream(reads));
    for (int direction = WIRE_FROM; is_reviewer && direction <= WIRE_TO; direction++)
        printf("      \"$JS.API.STREAM.CREATE.%s\"\n", wire_stream(direction));
    puts("    ]\n  }\n}");
    return EXIT_SUCCESS;
}
