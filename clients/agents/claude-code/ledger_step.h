/* What the hooks of one session know about its current plan, and how each event changes that. It is
 * a pure step function; ledger.h stores the entry and carries out the orders.
 *
 *   PROPOSED ──claim──► ASKED ──answer──► ANSWERED ──effect seen──► APPLIED
 *      │                  │                  │
 *      ▼                  ▼                  │    Each arrow down is Claude moving on by itself.
 *   MISSED ───claim───► ENDED ◄──────────────┘    A new proposal starts again from any stage.
 *
 * Hooks can run out of order, so an event that names another plan changes nothing. */
#pragma once

#include <planlatch/response.h>

enum ledger_stage {
    LEDGER_EMPTY,
    LEDGER_PROPOSED, /* PreToolUse has seen the plan */
    LEDGER_ASKED,    /* a process waits for the inbox */
    LEDGER_ANSWERED, /* and has given Claude `response` */
    LEDGER_MISSED,   /* Claude moved on before anything asked; a late claim must not ask */
    LEDGER_ENDED,    /* Claude moved on, and no answer from the inbox was seen to take effect */
    LEDGER_APPLIED,
    LEDGER_STAGE_COUNT,
};

/* Its texts are borrowed from the events that brought them. */
struct ledger_entry {
    enum ledger_stage stage;
    struct planlatch_text request_id; /* NUL-terminated */
    struct planlatch_text tool_use_id, prompt_id;
    struct planlatch_text plan; /* as shown; once ANSWERED, as approved */
    struct planlatch_response response;
    bool keeps_mode;         /* an approval leaves it to Claude to restore its earlier mode */
    bool answered_in_dialog; /* it has ended, and `response` is what the dialog was told */
    bool stopped_turn;       /* PostToolUse told Claude to stop */

    /* PreToolUse runs for every tool here. Settings from planlatch 0.1 run it for plans alone. */
    bool sees_every_tool;
};

enum ledger_event_kind {
    /* From the hooks that follow Claude. */
    LEDGER_TOOL_STARTS,   /* any other tool: prompt_id */
    LEDGER_PLAN_DRAFTED,  /* the same, for one that writes a file in plan mode */
    LEDGER_PLAN_PROPOSED, /* new_id, tool_use_id, prompt_id, text */
    LEDGER_PLAN_RAN,      /* tool_use_id, the new mode, and as text the plan that Claude read */
    LEDGER_BATCH_ENDED,   /* tool_use_id, mode, and as text what the model was told */
    LEDGER_SESSION_ENDED,
    LEDGER_SESSION_CLEARED,

    /* From the process that asks. All but the first name their plan by request_id. */
    LEDGER_CLAIM,   /* text, and a new_id in case none has been made; tool_use_id if it is known */
    LEDGER_REVISE,  /* new_id, text */
    LEDGER_ANSWER,  /* new_id, response, keeps_mode, and as text what an approval covers */
    LEDGER_LOOK,    /* changes nothing */
    LEDGER_DISMISS, /* the dialog has gone; `response` is its answer, or NULL */
};

struct ledger_event {
    enum ledger_event_kind kind;
    bool keeps_mode;
    struct planlatch_text request_id, new_id, tool_use_id, prompt_id, mode, text;
    const struct planlatch_response *response;
};

/* What the sender of the event is to do. */
enum ledger_verdict {
    LEDGER_GO_ON,
    LEDGER_TOO_LATE,   /* Claude does not wait for that plan any more */
    LEDGER_NOT_SEEN,   /* no PreToolUse hook ran for the tool call that is claimed */
    LEDGER_HOLD_TOOL,  /* the call came with a plan that is not to be implemented now */
    LEDGER_ADD_NOTES,  /* carry out the rest of the earlier entry's approval */
    LEDGER_WRONG_TEXT, /* Claude read another text than the approved one */
};

/* What to tell the daemon about the earlier entry's plan. */
enum ledger_report {
    LEDGER_REPORT_NOTHING,
    LEDGER_REPORT_CANCEL, /* with the dialog's answer, if the new entry has one */
    LEDGER_REPORT_APPLIED,
    LEDGER_REPORT_NOT_APPLIED, /* for the order's `failure` */
};

struct ledger_order {
    enum ledger_verdict verdict;
    enum ledger_report report;
    const char *failure;
    bool store; /* the entry has changed */
    bool ring;  /* whoever waits for the earlier entry's plan should look again */
};

struct ledger_order ledger_step(struct ledger_entry *entry, struct ledger_event event);
