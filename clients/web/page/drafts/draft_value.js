// Comparing drafts. Only the daemon merges them.
import { nameOfLines } from "../plan/passage.js";

/** @import { DraftValue, LineComment } from "../types.js" */

/** @param {LineComment} comment */
function savedForm({ startLine, endLine, text, path, side, ofTurn, quote }) {
  return { startLine, endLine, text, path, side, ofTurn, quote };
}

/** @param {LineComment} comment */
const keyOf = ({ startLine, endLine, text, path, side, ofTurn, quote }) =>
  JSON.stringify([startLine, endLine, text, path, side === "old", Boolean(ofTurn), quote]);

/** @param {LineComment} a @param {LineComment} b */
function inReadingOrder(a, b) {
  if (a.path !== b.path) return (a.path ?? "") < (b.path ?? "") ? -1 : 1;
  return a.startLine - b.startLine || (keyOf(a) < keyOf(b) ? -1 : 1);
}

/** A copy in the form that is saved, the same for equal drafts. @param {DraftValue} draft */
export function normalised({ feedback, comments = [], editedPlan, choice, texts = {}, read = {} }) {
  const marks = Object.keys(read)
    .filter((mark) => read[mark])
    .sort();
  const named = Object.entries(texts)
    .filter(([, text]) => text)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const written = comments.filter(({ text }) => text.trim());
  const distinct = [...new Map(written.map((comment) => [keyOf(comment), comment])).values()]
    .map(savedForm)
    .sort(inReadingOrder);
  return {
    feedback: feedback || undefined,
    comments: distinct.length ? distinct : undefined,
    editedPlan,
    choice: choice || undefined,
    texts: named.length ? Object.fromEntries(named) : undefined,
    read: marks.length ? Object.fromEntries(marks.map((mark) => [mark, true])) : undefined,
  };
}

/** @param {DraftValue} a @param {DraftValue} b */
export const isSame = (a, b) => JSON.stringify(normalised(a)) === JSON.stringify(normalised(b));

/** @param {DraftValue} draft */
export const hasNotes = ({ feedback, comments }) => Boolean(feedback?.trim() || comments?.length);

/** All that was typed, apart from an edit. @param {DraftValue} draft */
export const typedTexts = ({ texts = {}, feedback = "", comments = [] }) =>
  [
    ...Object.values(texts),
    feedback,
    ...comments.map(
      (comment) =>
        `On ${nameOfLines(comment)}${comment.path ? ` of ${comment.path}` : ""}: ${comment.text}`,
    ),
  ].filter((text) => text.trim());

/** What is left of a draft when a part of it is taken out. @param {DraftValue} draft @param {DraftValue} part */
export function without(draft, part) {
  const { feedback = "", comments = [], editedPlan, texts = {}, read = {} } = draft;
  const taken = new Set(part.comments?.map(keyOf));
  return {
    feedback: feedback === part.feedback ? "" : feedback,
    comments: comments.filter((comment) => !taken.has(keyOf(comment))),
    editedPlan: editedPlan === part.editedPlan ? undefined : editedPlan,
    choice: undefined,
    read,
    texts: Object.fromEntries(
      Object.entries(texts).filter(([name, text]) => text !== part.texts?.[name]),
    ),
  };
}

/**
 * The stored comments, as the objects that the page has for them, so that an open editor keeps its
 * comment. One that has no text yet is not stored, and stays.
 * @param {LineComment[]} shown @param {LineComment[]} stored
 */
export function withSameObjects(shown, stored) {
  const keys = new Set(stored.map(keyOf));
  const kept = shown.filter((comment) => keys.delete(keyOf(comment)) || !comment.text.trim());
  return [
    ...kept,
    ...stored.filter((comment) => keys.has(keyOf(comment))).map((comment) => ({ ...comment })),
  ];
}
