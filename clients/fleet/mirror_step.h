/* What a reviewer does next about another machine's item. It only decides: mirror.c acts. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MACHINE_UNREACHABLE_MS 35000
#define MACHINE_FORGOTTEN_MS 3600000

/* Time for an ending to follow, or for the next revision to take an item's place. */
#define MIRROR_GRACE_MS 2000

enum at_home {
    AT_HOME_UNKNOWN,
    AT_HOME_WAITS,
    AT_HOME_GONE, /* no longer listed, with no word of why */
    AT_HOME_SUPERSEDED,
    AT_HOME_ENDED,
};

enum here {
    HERE_ABSENT,
    HERE_CHANGED,  /* its record must be read */
    HERE_ORPHANED, /* pending, but asked on a connection that has gone */
    HERE_PENDING,
    HERE_ANSWERED, /* or handed back; and it is not yet known what came of that */
};

enum fate {
    FATE_OPEN,
    FATE_APPLIED,
    FATE_FAILED, /* it lost, was refused, or the agent could not use it */
};

struct mirror_facts {
    enum at_home at_home;
    int64_t at_home_for_ms;
    bool has_offer;
    enum here here;
    bool is_marked;
    enum fate fate;
    bool has_sent_erasure;             /* of the answer, since it was last sent */
    bool is_sending;                   /* the server has yet to store the answer, or its erasure */
    bool is_due;                       /* the pause after the last ASK, WANT or SEND is over */
    bool is_unreachable, is_forgotten; /* its machine */
    bool is_up_to_date;                /* with all that the server holds */
};

enum mirror_action {
    MIRROR_REST,
    MIRROR_READ,
    MIRROR_ASK,
    MIRROR_WANT, /* its offer, or its ending */
    MIRROR_MARK,
    MIRROR_CANCEL,
    MIRROR_SEND,
    MIRROR_ERASE, /* the answer, from the server */
    MIRROR_SETTLE,
    MIRROR_FORGET,
};

enum mirror_action mirror_step(const struct mirror_facts *facts);
