/* What passes to and from a session's process, besides hooks' events and what they print. */
#pragma once

/* These take the place of `hook_event_name`. All but the first are about the plan of `tool_use_id`,
 * and give {yes, ...}. */
#define CLAUDE_ASK_PROMPTS "planlatch.prompts" /* gives the last `prompt`, and open `prompts` */
#define CLAUDE_ASK_CLAIM "planlatch.claim"     /* has a hook seen it? Gives more `params` too */
#define CLAUDE_ASK_ANSWER "planlatch.answer"   /* may Claude get this `result` for `approved`? */
#define CLAUDE_ASK_APPLIED "planlatch.applied"

/* In a reply, in place of what to print: why the hook gives up. */
#define CLAUDE_FAILURE "planlatch.failure"
