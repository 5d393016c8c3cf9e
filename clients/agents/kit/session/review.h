/* The rule that every adapter follows: check the text, ask again if it changed, and confirm only
 * what took effect. It is a pure step function; wait.c carries out what it says.
 *
 *   ASKING ──approved──► CHECKING ──same text──► APPLYING ──effect seen──► OVER
 *    ▲  └───────────────────┼─────rejected────────▲   │
 *    ├───────other text─────┘                         │ the text changed meanwhile
 *    └───────any text────── REREADING ◄───────────────┘
 *
 * A failure, or the agent moving on, ends a review in any state. Neither ever approves.
 *
 * Only a plan's text can change while it waits. So the answer to a question or a permission prompt
 * takes the way of a rejection, straight to APPLYING. */
#pragma once

#include <planlatch/plan.h>

enum review_state {
    REVIEW_ASKING,    /* `shown` is in the inbox */
    REVIEW_CHECKING,  /* it was approved; which text would the agent act on? */
    REVIEW_APPLYING,  /* the answer is being put to the agent */
    REVIEW_REREADING, /* the approval was taken back; which text does the agent have now? */
    REVIEW_OVER,
};

/* Start from `{.shown = PLAN}`. Both texts are borrowed from the events that brought them. */
struct review {
    enum review_state state;
    struct planlatch_text shown;
    struct planlatch_text approved; /* the edited plan, else `shown`; absent until an approval */
};

enum review_event_kind {
    /* While ASKING. */
    REVIEW_RESULT, /* the plan ended in the inbox, with `result` */

    /* The reply to REVIEW_READ_TEXT. */
    REVIEW_TEXT,         /* the agent would act on `text`; absent if that cannot be read */
    REVIEW_TEXT_IS_OURS, /* it can get no text but the approved one: an edit replaces its own */

    /* The reply to REVIEW_APPLY. */
    REVIEW_APPLIED,     /* the effect was seen */
    REVIEW_CHANGED,     /* the text changed meanwhile, and the agent still waits */
    REVIEW_HANDED_OVER, /* this process will not see the effect; another may, and confirm it */

    /* At any time. */
    REVIEW_MOVED_ON, /* the agent waits no more; `elsewhere` is the answer that it took, or NULL */
    REVIEW_FAILED,   /* for the `reason` given */
};

struct review_event {
    enum review_event_kind kind;
    const struct planlatch_result *result;
    struct planlatch_text text;
    const json_t *elsewhere;
    const char *reason;
};

/* What to tell the daemon about the plan that was last asked. */
enum review_report {
    REVIEW_REPORT_NOTHING,
    REVIEW_REPORT_WITHDRAWN, /* item.cancel, with the event's `elsewhere` */
    REVIEW_REPORT_APPLIED,
    REVIEW_REPORT_NOT_APPLIED, /* item.confirm, with the order's `failure` */
};

/* What to do after that. */
enum review_task {
    REVIEW_WAIT,      /* nothing: the event has no meaning in this state */
    REVIEW_READ_TEXT, /* find out which text the agent would act on */
    REVIEW_APPLY,     /* put the result to the agent */
    REVIEW_ASK_AGAIN, /* ask about the new `shown`, under a new id */
    REVIEW_FINISH,
};

struct review_order {
    enum review_report report;
    enum review_task task;
    const char *failure; /* why the agent got no answer through planlatch; NULL if it did */
};

struct review_order review_step(struct review *review, struct review_event event);

/* Equal but for line endings, a BOM and white space at the ends. */
bool review_same_text(struct planlatch_text a, struct planlatch_text b);
