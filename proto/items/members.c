#include "members.h"

#include "proto/support/cleanup.h"

#define DECIDED (MEMBER_DIGESTED | MEMBER_FIXED)
#define WHERE (MEMBER_OF_ORIGIN | MEMBER_OF_SESSION)
#define WHO (WHERE | MEMBER_NAMES_SESSION | MEMBER_NAMES_CONVERSATION | DECIDED)

/* Digests are stored, so a member that released records have must not join them or leave them. */
static const struct {
    const char *name;
    unsigned uses;
} members[] = {
    {"summary", DECIDED | MEMBER_SEARCHED},
    {"ask", DECIDED | MEMBER_SEARCHED},
    {"agent", WHO | MEMBER_SEARCHED},
    {"host", WHO | MEMBER_SEARCHED},
    {"sessionId", WHO},
    {"instance", WHERE | MEMBER_NAMES_SESSION},
    {"subagentId", MEMBER_OF_ORIGIN | DECIDED},
    {"cwd", WHERE | DECIDED},
    {"repo", WHERE | MEMBER_SEARCHED},
    {"branch", WHERE | MEMBER_SEARCHED},
    {"model", WHERE},
    {"prompt", MEMBER_OF_ORIGIN | MEMBER_SEARCHED},
    {"via", MEMBER_DIGESTED},
    {"actions", DECIDED},
    {"actionNotes", DECIDED},
    {"canEdit", DECIDED},
    {"canDefer", DECIDED},
    {"canAutoApproveEdits", DECIDED},
    {"recommendedAction", MEMBER_DIGESTED},
    {"planConfig", MEMBER_DIGESTED},
    {"sessionConfig", MEMBER_DIGESTED},
    {"priorMode", MEMBER_DIGESTED},
    {"priorModeNote", MEMBER_DIGESTED},
    {"files", MEMBER_SEARCHED},
    {"response", MEMBER_SEARCHED},
    {"answer", MEMBER_SEARCHED},
    {"answeredElsewhere", MEMBER_SEARCHED},
    {"appliedReason", MEMBER_SEARCHED},
    {"id", MEMBER_SEARCHED}, /* a session's */
    {"message", MEMBER_SEARCHED},
    {"activity", MEMBER_SEARCHED},
    {"outcome", MEMBER_SEARCHED},
    {"hook", MEMBER_SEARCHED},
    {"detail", MEMBER_SEARCHED},
};

const char *member_next(enum member_use use, size_t *position) {
    while (*position < COUNT_OF(members))
        if (members[(*position)++].uses & use)
            return members[*position - 1].name;
    return NULL;
}

json_t *members_pick(const json_t *record, enum member_use use) {
    json_t *picked = json_object();
    const char *name;
    for (size_t i = 0; (name = member_next(use, &i));) {
        json_t *value = json_object_get(record, name);
        if (value && (!json_is_string(value) || json_string_length(value)))
            json_object_set_nocheck(picked, name, value);
    }
    return picked;
}
