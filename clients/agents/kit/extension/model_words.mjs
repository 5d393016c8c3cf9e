// What a model is told of an answer that its agent has no words for.

const DECLINED = "The user declined to answer.";
const DENIED = "The user did not allow this call.";
const REJECTED = "The user rejected this plan. Stay in plan mode and revise it.";
const CHANGED = "The plan changed during review. This text replaces the one you proposed:";
const NOTES = "The user's notes on the plan:";
export const IMPLEMENT = "Implement the approved plan.";

/**
 * Whether a message in the conversation is one of these, and so not the person's prompt.
 * @param {string} text
 */
export const isOurs = (text) =>
  [DECLINED, DENIED, REJECTED, CHANGED, NOTES, IMPLEMENT].some((words) => text.startsWith(words));

/** @param {string} [feedback] */
export const declined = (feedback) =>
  `${DECLINED}${feedback?.trim() ? ` They said: ${feedback}` : ""}`;

/** @param {string} feedback */
export const denied = (feedback) => `${DENIED} They said:\n\n${feedback}`;

/** @param {string} feedback */
export const rejected = (feedback) => `${REJECTED} The user said:\n\n${feedback}`;

/**
 * What goes beside an approval, for an agent that passes on neither an edit nor notes. It claims no
 * approval, because the model may read it after someone else's rejection.
 * @param {{proposed: string, approved?: string, feedback?: string}} texts
 */
export function messageToModel({ proposed, approved, feedback }) {
  const parts = [];
  if (approved !== proposed) parts.push(`${CHANGED}\n\n${approved}`);
  if (feedback?.trim()) parts.push(`${NOTES}\n\n${feedback}`);
  return parts.join("\n\n");
}

/**
 * An answer that has words for the model is applied only once the model has replied to them.
 * @param {Promise<string | undefined> | undefined} hearing gives why it did not, or nothing
 */
export async function requireHeard(hearing) {
  const why = await hearing;
  if (why) throw new Error(`the model was not seen to get your words: ${why}`);
}
