/* planlatch pair and planlatch devices. Both work whether or not the page is being served. */
#include "devices.h"

#include "clients/base/daemon/person.h"
#include "clients/base/print_json.h"
#include "clients/base/services/page_address.h"
#include "clients/view/terminal/output.h"
#include "clients/view/terminal/table.h"
#include "clients/web/access/devices.h"
#include "clients/web/access/qr.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

int command_pair(const struct invocation *invocation) {
    struct planlatch_error refusal;
    if (!person_check(invocation->socket, "pair a device", &refusal))
        return complain_of(&refusal);
    AUTO_PAGE_ADDRESS struct page_address address = page_address_load();
    if (!address.url) {
        complain("no address for devices is known; start 'planlatch web --url URL' first");
        return EXIT_USAGE;
    }
    struct planlatch_error error;
    json_auto_t *invitation = devices_invite(invocation->operands[0], &error);
    if (!invitation)
        return complain_of(&error);
    /* After the "#", the code reaches no proxy's log, and no preview of the link uses it up. */
    AUTO_FREE char *link =
        alloc_format("%s/#/pair/%s", address.url, fields_peek(invitation, "code").data);
    qr_print(link);
    printf("%s\nOpen this on the device to pair as \"%s\". It works once, for %d minutes.\n", link,
           fields_peek(invitation, "name").data, DEVICE_INVITATION_MINUTES);
    return EXIT_SUCCESS;
}

static void print_table(const json_t *devices) {
    AUTO_TABLE struct table table = {0};
    table_add_heading(&table, "NAME");
    table_add_heading(&table, "PAIRED");
    table_add_heading(&table, "LAST USED");
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        table_add(&table, TONE_PLAIN, word_or_dash(fields_peek(device, "name")));
        table_add(&table, TONE_PLAIN, word_local_time(fields_peek_time(device, "pairedAt")));
        table_add(&table, TONE_PLAIN, word_local_time(fields_peek_time(device, "usedAt")));
    }
    output_start(false);
    table_print(&table);
}

int command_devices(const struct invocation *invocation) {
    struct planlatch_error error;
    const char *revoked = invocation_option(invocation, "revoke");
    if (revoked && !person_check(invocation->socket, "revoke a device", &error))
        return complain_of(&error);
    json_auto_t *devices =
        !revoked || devices_revoke(revoked, &error) ? devices_list(&error) : NULL;
    if (!devices)
        return complain_of(&error);
    if (invocation_option(invocation, "json"))
        print_json(devices);
    else if (revoked)
        puts("It is revoked.");
    else if (json_array_size(devices))
        print_table(devices);
    else
        fputs("No device is paired. 'planlatch pair' pairs one.\n", stderr);
    return EXIT_SUCCESS;
}
