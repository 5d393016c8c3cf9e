/* Those on the server that this side cannot work with: they run another version, or do not trust
 * its key. Each is a finding, for as long as it is heard. Nothing that they send can be checked. */
#pragma once

#include "role.h"

/* Start from the first member. */
struct mismatches {
    struct fleet_io *io;
    json_t *by_id;
};

void mismatches_deinit(struct mismatches *mismatches);

/* `is_reviewer` says which of the two sent the message. */
void mismatches_note_version(struct mismatches *mismatches, const struct wire_message *message,
                             bool is_reviewer);
void mismatches_note_trust(struct mismatches *mismatches, const struct wire_message *message,
                           bool trusts_us);

/* It also logs the new ones, and forgets the silent. */
void mismatches_add_findings(struct mismatches *mismatches, json_t *findings);

/* A manifest of version 1, which tells a reviewer of that version to upgrade. Free it. */
char *mismatches_upgrade_notice(const char *machine, const struct hash *boot);
