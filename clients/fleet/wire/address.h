/* Names one boot of one machine. Clones share the name and the key. */
#pragma once

#include "wire.h"

struct address {
    char name[WIRE_NAME_SIZE], boot[WIRE_BOOT_LENGTH + 1];
    struct hash key;
};

/* Its unused bytes are zero, so that it can be a hash table's key. `boot` may be longer. */
struct address address_of(const char *name, const struct hash *key, const char *boot);
bool address_is_same_machine(const struct address *a, const struct address *b);

/* A record's `imported` has it, beside what the inbox calls the machine. */
json_t *address_to_imported(const struct address *address, const char *host);
bool address_from_imported(const json_t *imported, struct address *address);
