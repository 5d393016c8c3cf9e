/* The current plan of a session or of a subagent, and how each event changes it. It is a pure step
 * function; plans.c carries out the orders.
 *
 *   PROPOSED ──PermissionRequest──► ASKED ──answer──► ANSWERED ──effect seen──► APPLIED
 *      └──────────────────────────────┴──────────────────┴──Claude moves on──► ENDED
 *
 * A new proposal starts again from any stage. Hooks can run late, twice and out of order, so an
 * event that names another plan changes nothing. */
#pragma once

#include <planlatch/response.h>

enum plan_stage {
    PLAN_NONE,
    PLAN_PROPOSED, /* PreToolUse has seen it */
    PLAN_ASKED,    /* it is in the inbox */
    PLAN_ANSWERED, /* and Claude has been given `response` */
    PLAN_APPLIED,
    PLAN_ENDED,
};

/* Start from {0}. */
struct plan {
    enum plan_stage stage;
    json_t *call_id, *turn; /* Claude's tool_use_id and prompt_id, if they are known */
    json_t *text;           /* as it was proposed */
    json_t *result, *approved;
    struct planlatch_response response; /* in `result` */
    bool has_run;                       /* PostToolUse has come */
    bool stopped_turn;                  /* and was told to stop */
    bool lost_hook, waits_for_transcript, saw_rejection;
    int64_t due; /* when PLAN_TIME is next of use; 0 for never */
};

void plan_deinit(struct plan *plan);

enum plan_event_kind {
    PLAN_HOOK,      /* `json` is any hook's input */
    PLAN_CLAIM,     /* from `planlatch run`: `json` is a PermissionRequest with a tool_use_id */
    PLAN_ANSWER,    /* `json` is the item's result, and `text` is what an approval covers */
    PLAN_GIVEN_UP,  /* the item has ended with no answer for Claude */
    PLAN_HOOK_LOST, /* the hook that waits has gone */
    PLAN_REJECTION, /* the transcript says that the call `json`, which may be NULL, was turned down
                     */
    PLAN_TIME,
    PLAN_SESSION_GONE,
};

struct plan_event {
    enum plan_event_kind kind;
    int64_t now;
    const json_t *json;
    struct planlatch_text text;
};

/* What becomes of the item that the plan had before the event. */
enum plan_ending {
    PLAN_ITEM_STAYS,
    PLAN_ITEM_WITHDRAWN,
    PLAN_ITEM_APPLIED,
    PLAN_ITEM_NOT_APPLIED, /* for the order's `failure` */
    PLAN_ITEM_UNCONFIRMED,
};

/* Its JSON is the caller's to release. */
struct plan_order {
    enum plan_ending ending;
    const char *failure;
    json_t *elsewhere; /* what the dialog was told, if that is known */
    json_t *reply;     /* for the event's hook to print */
    bool goes_ahead;   /* ask about this request, or give Claude this answer */
    bool reminds;      /* Claude has ignored the approval, and its dialog stays */
};

struct plan_order plan_step(struct plan *plan, struct plan_event event);

/* Whether PLAN_REJECTION could change it. */
bool plan_needs_transcript(const struct plan *plan);
