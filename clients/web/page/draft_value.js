// Comparing and merging drafts.

/** @import { DraftValue, LineComment } from "./types.js" */

/** @param {LineComment} comment */
const keyOf = ({ startLine, endLine, text }) => `${startLine} ${endLine} ${text}`;

/** A copy in the form that is saved, the same for equal drafts. @param {DraftValue} draft */
export function normalised({ feedback, comments = [], editedPlan }) {
  const written = comments.filter(({ text }) => text.trim());
  const distinct = [...new Map(written.map((comment) => [keyOf(comment), comment])).values()]
    .map(({ startLine, endLine, text }) => ({ startLine, endLine, text }))
    .sort((a, b) => a.startLine - b.startLine || (keyOf(a) < keyOf(b) ? -1 : 1));
  return {
    feedback: feedback || undefined,
    comments: distinct.length ? distinct : undefined,
    editedPlan: editedPlan || undefined,
  };
}

/** @param {DraftValue} a @param {DraftValue} b */
export const isSame = (a, b) => JSON.stringify(normalised(a)) === JSON.stringify(normalised(b));

/** @param {DraftValue} draft */
export const hasRemarks = ({ feedback, comments }) => Boolean(feedback?.trim() || comments?.length);

function mergedFeedback(base = "", sent = "", typed = "", theirs = "") {
  if (theirs === base || theirs === sent) return typed;
  if (typed === sent) return theirs;
  if (typed.includes(theirs)) return typed;
  if (sent && theirs.includes(sent)) return theirs.replace(sent, () => typed);
  return `${theirs}\n\n${typed}`;
}

/**
 * The daemon's draft with what was typed meanwhile put back on top. Comments that stay are the
 * same objects, so that an open editor keeps its comment.
 * @param {DraftValue} base what the daemon had before the call
 * @param {DraftValue} sent what the page had when it made the call
 * @param {DraftValue} typed what the page has now
 * @param {DraftValue} theirs what the daemon has now
 */
export function rebased(base, sent, typed, theirs) {
  const keysOf = (/** @type {DraftValue} */ draft) => new Set(draft.comments?.map(keyOf));
  const [inBase, inSent, inTyped, inTheirs] = [base, sent, typed, theirs].map(keysOf);
  const kept = (typed.comments ?? []).filter(
    (comment) => inTheirs.has(keyOf(comment)) || !inSent.has(keyOf(comment)),
  );
  const added = (theirs.comments ?? [])
    .filter((comment) => ![inBase, inSent, inTyped].some((keys) => keys.has(keyOf(comment))))
    .map((comment) => ({ ...comment }));
  const keepsEdit = typed.editedPlan !== sent.editedPlan || theirs.editedPlan === base.editedPlan;
  return {
    feedback: mergedFeedback(base.feedback, sent.feedback, typed.feedback, theirs.feedback),
    comments: [...kept, ...added],
    editedPlan: keepsEdit ? typed.editedPlan : theirs.editedPlan,
  };
}
