// What a model is told of an answer that its agent has no words for.

/** @param {string} [feedback] */
export const declined = (feedback) =>
  `The user declined to answer.${feedback?.trim() ? ` They said: ${feedback}` : ""}`;

/**
 * What goes beside an approval, for an agent that passes on neither an edit nor notes. It claims no
 * approval, because the model may read it after someone else's rejection.
 * @param {{proposed: string, approved?: string, feedback?: string}} texts
 */
export function messageToModel({ proposed, approved, feedback }) {
  const parts = [];
  if (approved !== proposed)
    parts.push(
      `The plan changed during review. This text replaces the one you proposed:\n\n${approved}`,
    );
  if (feedback?.trim()) parts.push(`The user's notes on the plan:\n\n${feedback}`);
  return parts.join("\n\n");
}
