#include "address.h"

#include "proto/fields.h"

#include <string.h>

struct address address_of(const char *name, const struct hash *key, const char *boot) {
    struct address address = {.key = *key};
    snprintf(address.name, sizeof address.name, "%.*s", WIRE_NAME_SIZE - 1, name);
    snprintf(address.boot, sizeof address.boot, "%.*s", WIRE_BOOT_LENGTH, boot);
    return address;
}

bool address_is_same_machine(const struct address *a, const struct address *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->key.hex, b->key.hex) == 0;
}

json_t *address_to_imported(const struct address *address, const char *host) {
    return json_pack("{ss ss ss ss}", "machine", host, "name", address->name, "machineKey",
                     address->key.hex, "boot", address->boot);
}

bool address_from_imported(const json_t *imported, struct address *address) {
    struct planlatch_text name = fields_peek(imported, "name"),
                          boot = fields_peek(imported, "boot");
    struct hash key;
    if (!wire_is_name(name) || !wire_is_name(boot) ||
        !hash_parse(fields_peek(imported, "machineKey"), &key))
        return false;
    *address = address_of(name.data, &key, boot.data);
    return true;
}
