/* How a browser gets in: it signs this run's challenge, or takes up an invitation to pair. */
#pragma once

#include "access.h"
#include "browser_key.h"

#include <planlatch/value.h>
#include <stdint.h>

struct entrance {
    struct access access;
    struct browser_key key;
    int guesses; /* at a pairing code, in this minute */
    int64_t guesses_end_at;
};

/* Each gives the JSON of a reply. Free it. */
char *entrance_hello(const struct entrance *entrance, enum way way);
char *entrance_key(const struct entrance *entrance);

/* NULL for a wrong proof. */
char *entrance_sign_in(const struct entrance *entrance, struct planlatch_text body);

/* Counts a try at a pairing code, unless there have been too many. Forgive one that was right. */
bool entrance_allow_guess(struct entrance *entrance);
void entrance_forgive_guess(struct entrance *entrance);
