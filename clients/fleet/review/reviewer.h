/* What the parts of the reviewing side share. None of this is stored: the daemon and the machines
 * have it. */
#pragma once

#include "clients/fleet/role.h"

/* In its memory, a file for each prompt outcome that it has imported. */
#define REVIEWER_PROMPTS_FOLDER "prompts"

/* Start from the first three members. */
struct reviewer {
    struct fleet_io io;
    const char *name; /* what history calls the reviewer */
    struct hash key;

    struct machine *machines;
    json_t *asks;         /* by the id of each item.ask that waits, its `imported` */
    size_t session_count; /* that the daemon has been told of */
    int64_t holds_until;  /* it shows no new item before then */
    bool has_adopted;     /* what an earlier run left in the daemon; nothing is done before that */
};
