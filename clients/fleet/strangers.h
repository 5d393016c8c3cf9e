/* Those on the server that this side cannot work with: they run another version, or do not trust
 * its key. Each is a finding, for as long as it is heard. Nothing that they send can be checked. */
#pragma once

#include "role.h"

/* Start from the first member. */
struct strangers {
    struct fleet_io *io;
    json_t *by_id;
};

void strangers_deinit(struct strangers *strangers);

/* `is_reviewer` says which of the two sent the message. */
void strangers_note_version(struct strangers *strangers, const struct wire_message *message,
                            bool is_reviewer);
void strangers_note_trust(struct strangers *strangers, const struct wire_message *message,
                          bool trusts_us);

/* It also logs the new ones, and forgets the silent. */
void strangers_add_findings(struct strangers *strangers, json_t *findings);

/* The text of a manifest of version 1, which tells a reviewer of that version to upgrade. Free it.
 */
char *strangers_signpost(const char *machine, const struct hash *boot);
