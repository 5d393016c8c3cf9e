#include "mirror_step.h"

static enum mirror_action fetch(const struct mirror_facts *facts) {
    if (!facts->is_up_to_date || facts->is_unreachable || !facts->is_due)
        return MIRROR_REST;
    return facts->has_offer ? MIRROR_ASK : MIRROR_WANT;
}

static enum mirror_action while_pending(const struct mirror_facts *facts) {
    bool has_left = facts->at_home == AT_HOME_GONE || facts->at_home == AT_HOME_SUPERSEDED;
    bool is_over = facts->at_home == AT_HOME_ENDED || facts->is_forgotten ||
                   (has_left && facts->at_home_for_ms >= MIRROR_GRACE_MS);
    if (is_over && facts->is_up_to_date)
        return MIRROR_CANCEL;
    if (facts->is_marked != facts->is_unreachable)
        return MIRROR_MARK;
    if (facts->at_home == AT_HOME_GONE && facts->is_due && facts->is_up_to_date)
        return MIRROR_WANT;
    return facts->here == HERE_ORPHANED && facts->at_home == AT_HOME_WAITS ? fetch(facts)
                                                                           : MIRROR_REST;
}

static enum mirror_action while_answered(const struct mirror_facts *facts) {
    if (facts->fate == FATE_OPEN)
        return facts->is_due && facts->is_up_to_date ? MIRROR_SEND : MIRROR_REST;
    if (!facts->has_sent_erasure)
        return MIRROR_ERASE;
    /* While the server has it, a refused answer could yet be applied, by a restarted machine. */
    return facts->is_sending && facts->at_home != AT_HOME_ENDED ? MIRROR_REST : MIRROR_SETTLE;
}

enum mirror_action mirror_step(const struct mirror_facts *facts) {
    switch (facts->here) {
    case HERE_CHANGED:
        return MIRROR_READ;
    case HERE_ANSWERED:
        return while_answered(facts);
    case HERE_ORPHANED:
    case HERE_PENDING:
        return while_pending(facts);
    case HERE_ABSENT:
        break;
    }
    if (facts->at_home == AT_HOME_WAITS && !facts->is_forgotten)
        return fetch(facts);
    return facts->is_up_to_date ? MIRROR_FORGET : MIRROR_REST;
}
