#include "known_keys.h"

#include "clients/fleet/state_files.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

#define FOLDER "machines"

/* BOX1 must not pass for a machine that has never been seen. */
static char *file_name_of(const struct address *machine) {
    char *name = alloc_format("%s", machine->name);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

bool known_keys_check(struct fleet_io *io, const struct address *machine,
                      struct planlatch_error *error) {
    AUTO_FREE char *name = file_name_of(machine);
    AUTO_FREE char *kept = io->read_state(FOLDER, name, error);
    if (!kept && error->code != PLANLATCH_ERROR_NOT_FOUND)
        return false;
    *error = (struct planlatch_error){0};
    if (!kept)
        return io->write_state(FOLDER, name, machine->key.hex, error);
    struct hash key;
    if (!hash_parse(planlatch_text_trim(planlatch_text_of(kept)), &key))
        return planlatch_fail(error, PLANLATCH_ERROR_PARSE,
                              "fleet/%s/%s in the state folder does not hold 64 hex digits", FOLDER,
                              name);
    return strcmp(key.hex, machine->key.hex) == 0;
}

bool known_keys_accept(const struct address *machine, struct planlatch_error *error) {
    AUTO_FREE char *name = file_name_of(machine);
    return state_files_write(FOLDER, name, machine->key.hex, error);
}
