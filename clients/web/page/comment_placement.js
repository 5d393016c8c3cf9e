// Keeps each comment's card under its lines.
import { draftCard, sentCard } from "./comment_card.js";
import { el } from "./dom.js";
import { linesOf, overlap, unitsIn } from "./unit.js";

/** @import { Review } from "./review.js" */
/** @import { LineComment, LineRange } from "./types.js" */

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

  /** @param {[LineComment, {element: HTMLElement}][]} moved */
  function place(moved) {
    const units = unitsIn(content).map((element) => ({ element, ...linesOf(element) }));
    for (const [{ endLine }, { element }] of moved) {
      const unit = units.findLast(({ startLine }) => startLine <= endLine) ?? units[0];
      detach(element);
      /** @type {Element | undefined} */
      let above = unit?.element;
      while (above?.nextElementSibling?.matches(".card, .card-row"))
        above = above.nextElementSibling;
      if (!above) content.append(element);
      else above.after(above.matches("tr") ? inRow(element, above) : element);
    }
    const comments = [...sent, ...draft.comments];
    for (const unit of units) {
      const isCommented = comments.some((comment) => overlap(comment, unit));
      unit.element.classList.toggle("commented", isCommented);
    }
  }

  function update() {
    // An answer never changes once it is given.
    if (!sent.length) sent = review.plan.answer.comments;
    const wanted = new Set([...sent, ...draft.comments]);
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
  content.addEventListener("unfold", () => place([...cards]));

  return (/** @type {LineRange} */ lines, opening = "") => {
    const comment = { ...lines, text: "" };
    draft.comments.push(comment);
    update();
    cards.get(comment)?.edit?.(opening);
  };
}
