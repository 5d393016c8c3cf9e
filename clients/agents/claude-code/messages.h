/* What passes to and from a session's process, besides hooks' events and what they print. */
#pragma once

/* These take the place of `hook_event_name`. All but the first are about the plan of `tool_use_id`,
 * and give {yes, ...}. */
#define CLAUDE_ASK_PROMPTS "planlatch.prompts" /* gives the last `prompt`, and open `prompts` */
#define CLAUDE_ASK_CLAIM "planlatch.claim"     /* has a hook seen it? Gives more `params` too */
#define CLAUDE_ASK_ANSWER "planlatch.answer"   /* may Claude get this `result` for `approved`? */
#define CLAUDE_ASK_APPLIED "planlatch.applied"

/* The mod's events, which have the members of a hook's input that name the session and the turn. */
#define CLAUDE_MOD_READY "planlatch.ready"         /* a session has opened */
#define CLAUDE_MOD_LISTEN "planlatch.listen"       /* it waits for an order */
#define CLAUDE_MOD_STARTED "planlatch.started"     /* a turn's prompt has passed the hooks */
#define CLAUDE_MOD_ABORTED "planlatch.aborted"     /* a turn has been stopped */
#define CLAUDE_MOD_SUBMITTED "planlatch.submitted" /* a reply's `number`, and any `failure` */

/* Set by `planlatch run` for its Claude, whose hooks then leave the asking to it. */
#define CLAUDE_HOSTED_VARIABLE "PLANLATCH_HOSTED"

/* In a reply, in place of what to print: why the hook gives up. */
#define CLAUDE_FAILURE "planlatch.failure"
