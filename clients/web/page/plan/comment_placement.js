// Keeps each comment's card under its lines.
import { draftCard, sentCard } from "./comment_card.js";
import { el } from "../frame/dom.js";
import { linesOf, overlap, passagesIn } from "./passage.js";

/** @import { Review } from "../item/review.js" */
/** @import { LineComment, LineRange } from "../types.js" */

/** @param {HTMLElement} card @param {Element} row of the table that it goes into */
const inRow = (card, row) =>
  el("tr", "card-row", el("td", { colSpan: row.closest("table")?.rows[0].cells.length }, card));

/** @param {HTMLElement} card */
const detach = (card) => (card.closest(".card-row") ?? card).remove();

/**
 * Gives the function that starts a comment.
 * @param {HTMLElement} content
 * @param {Review} review
 * @param {AbortSignal} signal
 */
export function placeComments(content, review, signal) {
  const { draft } = review;
  /** @type {Map<LineComment, {element: HTMLElement, edit?: (opening: string) => void, canUndo?: () => boolean}>} */
  const cards = new Map();
  /** @type {LineComment[]} */
  let sent = [];
  let count = 0;
  // A draft's comments are on the agent's lines, which an approved edit has replaced.
  const shownComments = () => [...sent, ...(review.item.answer.edited ? [] : draft.comments)];

  /** Those whose lines are not drawn yet wait under the button that draws them. @type {Set<LineComment>} */
  const waiting = new Set();

  /** @param {number} line */
  const foldOver = (line) =>
    /** @type {HTMLElement[]} */ ([...content.getElementsByClassName("fold")]).find((fold) =>
      overlap(linesOf(fold), { startLine: line, endLine: line }),
    );

  /** @param {[LineComment, {element: HTMLElement}][]} moved */
  function place(moved) {
    for (const [{ startLine, endLine }] of moved)
      for (const line of [startLine, endLine])
        if (foldOver(line)?.matches(".unchanged")) foldOver(line)?.click();
    const passages = passagesIn(content).map((element) => ({ element, ...linesOf(element) }));
    for (const [comment, { element }] of moved) {
      const fold = foldOver(comment.endLine);
      if (fold) waiting.add(comment);
      else waiting.delete(comment);
      const passage =
        passages.findLast(({ startLine }) => startLine <= comment.endLine) ?? passages[0];
      detach(element);
      /** @type {Element | undefined} */
      let above = fold ?? passage?.element;
      while (above?.nextElementSibling?.matches(".card, .card-row"))
        above = above.nextElementSibling;
      if (!above) content.append(element);
      else above.after(above.matches("tr") ? inRow(element, above) : element);
    }
    const comments = shownComments();
    for (const passage of passages) {
      const isCommented = comments.some((comment) => overlap(comment, passage));
      passage.element.classList.toggle("commented", isCommented);
    }
  }

  function update() {
    // An answer never changes once it is given.
    if (!sent.length) sent = review.item.answer.comments;
    const wanted = new Set(shownComments());
    const gone = [...cards].filter(([comment]) => !wanted.has(comment));
    for (const [comment, { element, canUndo }] of gone) {
      if (canUndo?.() && review.isOpen) continue;
      detach(element);
      cards.delete(comment);
    }
    const fresh = [...wanted].filter((comment) => !cards.has(comment));
    for (const comment of fresh) {
      const isSent = sent.includes(comment);
      cards.set(
        comment,
        isSent ? { element: sentCard(comment, "sent") } : draftCard(comment, draft),
      );
    }
    const hasChanged =
      fresh.length > 0 || wanted.size !== count || gone.some(([comment]) => !cards.has(comment));
    count = wanted.size;
    if (hasChanged) place([...cards].filter(([key]) => fresh.includes(key)));
  }

  draft.comments = draft.comments.filter(({ text }) => text.trim());
  review.watch(update, signal);
  content.addEventListener("unfold", () => place([...cards].filter(([key]) => waiting.has(key))));

  return (/** @type {LineRange} */ lines, opening = "") => {
    const comment = { ...lines, text: "" };
    draft.comments.push(comment);
    update();
    cards.get(comment)?.edit?.(opening);
  };
}
