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

/** What is left of a draft when a part of it is taken out. @param {DraftValue} draft @param {DraftValue} part */
export function without(draft, part) {
  const { feedback = "", comments = [], editedPlan } = normalised(draft);
  const taken = new Set(part.comments?.map(keyOf));
  return {
    feedback: feedback === part.feedback ? "" : feedback,
    comments: comments.filter((comment) => !taken.has(keyOf(comment))),
    editedPlan: editedPlan === part.editedPlan ? undefined : editedPlan,
  };
}

/**
 * Where `lines` stand in `text` as whole lines, or -1. Part of a line can say the opposite:
 * "delete it", "do not delete it".
 * @param {string} text @param {string} lines
 */
const indexOfLines = (text, lines) => `\n${text}\n`.indexOf(`\n${lines}\n`);

function mergedFeedback(base = "", sent = "", typed = "", theirs = "") {
  if (theirs === base || theirs === sent) return typed;
  if (typed === sent) return theirs;
  if (!theirs || indexOfLines(typed, theirs) >= 0) return typed;
  const start = sent ? indexOfLines(theirs, sent) : -1;
  if (start < 0) return `${theirs}\n\n${typed}`;
  return theirs.slice(0, start) + typed + theirs.slice(start + sent.length);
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
