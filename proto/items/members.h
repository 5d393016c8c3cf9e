/* The members that records share, and what each counts for. Not part of the public API. */
#pragma once

#include <jansson.h>

enum member_use {
    MEMBER_OF_ORIGIN = 1 << 0,     /* a text on where an ask or a report is from */
    MEMBER_OF_SESSION = 1 << 1,    /* a session's record keeps it */
    MEMBER_NAMES_SESSION = 1 << 2, /* with the socket, these tell one session from another */
    MEMBER_DIGESTED = 1 << 3,      /* the person decides on it */
    MEMBER_FIXED = 1 << 4,         /* a request that is sent again may not change it */
    MEMBER_SEARCHED = 1 << 5,
    MEMBER_NAMES_CONVERSATION = 1 << 6, /* the same in each terminal that has it open */
};

/* The name of the next member that has this use, or NULL. Start with *position 0. */
const char *member_next(enum member_use use, size_t *position);

/* A new object with those of a record's members that have this use. An empty text is left out,
 * since it says no more than an absent one. */
json_t *members_pick(const json_t *record, enum member_use use);
