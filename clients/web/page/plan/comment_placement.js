// Keeps each comment's card under its lines.
import { draftCard, sentCard } from "./comment_card.js";
import { el } from "../frame/dom.js";
import { covers, linesOf, passagesIn } from "./passage.js";

/** @import { Review } from "../item/review.js" */
/** @import { LineComment } from "../types.js" */

/** @param {HTMLElement} card @param {Element} row of the table that it goes into */
const inRow = (card, row) =>
  el("tr", "card-row", el("td", { colSpan: row.closest("table")?.rows[0].cells.length }, card));

/** @param {HTMLElement} card */
const detach = (card) => (card.closest(".card-row") ?? card).remove();

/** Puts a card under a passage, and under the cards that are there. @param {Element} above @param {HTMLElement} card */
export function putUnder(above, card) {
  while (above.nextElementSibling?.matches(".card, .card-row")) above = above.nextElementSibling;
  above.after(above.matches("tr") ? inRow(card, above) : card);
}

/** @typedef {(cards: [LineComment, HTMLElement][]) => void} Placer */

/** @param {HTMLElement} content of a plan @returns {Placer} */
export function planPlacer(content) {
  /** Those whose lines are not drawn yet wait under the button that draws them. @type {Map<LineComment, HTMLElement>} */
  const waiting = new Map();

  /** @param {number} line */
  const foldOver = (line) =>
    /** @type {HTMLElement[]} */ ([...content.getElementsByClassName("fold")]).find((fold) =>
      covers({ startLine: line, endLine: line }, fold),
    );

  /** @type {Placer} */
  function place(cards) {
    for (const [{ startLine, endLine }] of cards)
      for (const line of [startLine, endLine])
        if (foldOver(line)?.matches(".unchanged")) foldOver(line)?.click();
    const passages = passagesIn(content).map((element) => ({ element, ...linesOf(element) }));
    for (const [comment, card] of cards) {
      const fold = foldOver(comment.endLine);
      if (fold) waiting.set(comment, card);
      else waiting.delete(comment);
      const passage =
        passages.findLast(({ startLine }) => startLine <= comment.endLine) ?? passages[0];
      detach(card);
      const above = fold ?? passage?.element;
      if (above) putUnder(above, card);
      else content.append(card);
    }
  }

  content.addEventListener("unfold", () =>
    place([...waiting].filter(([, card]) => content.contains(card))),
  );
  return place;
}

/**
 * Gives the function that starts a comment.
 * @param {HTMLElement} content
 * @param {Review} review
 * @param {AbortSignal} signal
 * @param {Placer} place
 * @param {(comment: LineComment) => boolean} isOnItsLines
 */
export function placeComments(
  content,
  review,
  signal,
  place = planPlacer(content),
  isOnItsLines = () => true,
) {
  const { draft } = review;
  /** @type {Map<LineComment, {element: HTMLElement, edit?: (opening: string) => void, canUndo?: () => boolean}>} */
  const cards = new Map();
  /** @type {LineComment[]} */
  let sent = [];
  let count = 0;
  // A draft's comments are on the agent's lines, which an approved edit has replaced.
  const shownComments = () => [...sent, ...(review.item.answer.edited ? [] : draft.comments)];

  function markLines() {
    const byPath = new Map();
    for (const comment of shownComments().filter(isOnItsLines))
      (byPath.get(comment.path) ?? byPath.set(comment.path, []).get(comment.path)).push(comment);
    for (const passage of passagesIn(content)) {
      /** @type {LineComment[]} */
      const comments = byPath.get(passage.dataset.path) ?? [];
      passage.classList.toggle(
        "commented",
        comments.some((comment) => covers(comment, passage)),
      );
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
    if (!hasChanged) return;
    place(
      [...cards].flatMap(([key, { element }]) => (fresh.includes(key) ? [[key, element]] : [])),
    );
    markLines();
  }

  draft.comments = draft.comments.filter(({ text }) => text.trim());
  review.watch(update, signal);
  content.addEventListener("unfold", markLines);

  return (/** @type {Omit<LineComment, "text">} */ lines, opening = "") => {
    const comment = { ...lines, text: "" };
    draft.comments.push(comment);
    update();
    cards.get(comment)?.edit?.(opening);
  };
}
