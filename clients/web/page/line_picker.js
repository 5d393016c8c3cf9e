// Lets a person pick lines of the plan, by pointer, key or text selection, and comment on them.
import { placeComments } from "./comment_placement.js";
import { button, el } from "./dom.js";
import { selectionIn } from "./selection.js";
import { linesOf, overlap, spanning, unitsIn } from "./unit.js";

/** @import { Review } from "./review.js" */
/** @import { View } from "./types.js" */

const TABS_HEIGHT = 44;

/** @param {Event} event */
function unitAt({ target }) {
  const unit = target instanceof Element && target.closest(".unit");
  return unit instanceof HTMLElement ? unit : undefined;
}

/** @param {HTMLElement} content @param {Review} review @param {AbortSignal} signal @returns {View} */
export function linePicker(content, review, signal) {
  const startComment = placeComments(content, review, signal);
  const popup = button("Comment", comment, "accent popup");
  const element = el("div", "text-panel", content, popup);
  /** The ends of the picked range. @type {HTMLElement | undefined} */
  let anchor;
  /** @type {HTMLElement | undefined} */
  let cursor;
  let isDragging = false;

  const picked = () => anchor && cursor && spanning(linesOf(anchor), linesOf(cursor));

  /** @param {HTMLElement | undefined} unit @param {boolean} extend */
  function pick(unit, extend) {
    cursor = unit;
    if (!extend || !anchor) anchor = unit;
    const lines = picked();
    for (const other of content.querySelectorAll(".picked")) other.classList.remove("picked");
    for (const other of anchor === cursor ? [cursor] : unitsIn(content)) {
      if (other && lines && overlap(lines, linesOf(other))) other.classList.add("picked");
    }
  }

  /** @param {number} step @param {boolean} extend */
  function move(step, extend) {
    const units = unitsIn(content);
    const firstInSight = () =>
      units.find(
        (unit) =>
          unit.checkVisibility({ contentVisibilityAuto: true }) &&
          unit.getBoundingClientRect().top > TABS_HEIGHT,
      );
    pick(cursor ? (units[units.indexOf(cursor) + step] ?? cursor) : firstInSight(), extend);
    cursor?.scrollIntoView({ block: "nearest" });
  }

  function comment() {
    const selected = selectionIn(content);
    if (!selected && !cursor) move(0, false);
    const lines = selected?.lines ?? picked();
    if (!lines || !review.isOpen) return;
    getSelection()?.removeAllRanges();
    pick(cursor, false);
    cursor?.classList.remove("picked");
    startComment(lines, selected?.quote ? `“${selected.quote}”: ` : "");
  }

  function placePopup() {
    const selected = review.isOpen ? selectionIn(content) : undefined;
    popup.hidden = !selected;
    if (!selected) return;
    const frame = element.getBoundingClientRect();
    const left = Math.min(selected.box.right - frame.left - 40, frame.width - 110);
    popup.style.left = `${Math.max(left, 8)}px`;
    popup.style.top = `${Math.min(selected.box.bottom, innerHeight - 100) - frame.top + 6}px`;
  }

  content.onmousedown = (event) => {
    const isOnGutter = event.target instanceof Element && event.target.matches(".unit .gutter");
    if (!isOnGutter || event.button !== 0 || !review.isOpen) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
    isDragging = true;
    // Shift extends the comment that the first click began.
    if (event.shiftKey) review.draft.comments = review.draft.comments.filter(({ text }) => text);
    pick(unitAt(event), event.shiftKey);
  };
  content.onmouseover = (event) => isDragging && pick(unitAt(event) ?? cursor, true);
  const endDrag = () => {
    if (isDragging) comment();
    isDragging = false;
  };
  addEventListener("mouseup", endDrag, { signal });
  popup.hidden = true;
  popup.onmousedown = (event) => event.preventDefault(); // keeps the selection
  document.addEventListener("selectionchange", placePopup, { signal });
  addEventListener("resize", placePopup, { signal });
  review.watch(() => element.classList.toggle("open", review.isOpen), signal);

  const keys = {
    j: () => move(1, false),
    k: () => move(-1, false),
    J: () => move(1, true),
    K: () => move(-1, true),
    c: comment,
    Escape: () => pick(undefined, false),
  };
  return { element, keys };
}
