// Lets a person pick lines of a plan or of a turn's diff, by pointer, key or text selection, and comment on them.
import { placeComments } from "./comment_placement.js";
import { button, el } from "../frame/dom.js";
import { firstInSight, topOf } from "../frame/place.js";
import { selectionIn } from "./selection.js";
import { covers, nameOfLines, passagesIn, rangeOver } from "./passage.js";

/** @import { Review } from "../item/review.js" */
/** @import { View } from "../types.js" */

export const PICKER_KEYS = ["j", "k", "J", "K", "]", "}", "c", "Escape"];

/** @param {Event} event */
function passageAt({ target }) {
  const passage = target instanceof Element && target.closest(".passage");
  return passage instanceof HTMLElement ? passage : undefined;
}

/** @param {HTMLElement} content @param {Review} review @param {AbortSignal} signal @returns {View} */
export function linePicker(
  content,
  review,
  signal,
  startComment = placeComments(content, review, signal),
) {
  const popup = button("Comment", comment, "accent popup");
  const element = el("div", "text-panel", content, popup);
  /** The ends of the picked range. @type {HTMLElement | undefined} */
  let anchor;
  /** @type {HTMLElement | undefined} */
  let cursor;
  let isDragging = false;
  /** Whether the range was picked by touch, where a second tap extends it. */
  let isTapping = false;

  function picked() {
    // A file may have been folded since.
    if (!anchor?.isConnected || !cursor?.isConnected) return undefined;
    if (anchor === cursor) return rangeOver([anchor]);
    const passages = passagesIn(content);
    const [from, to] = [passages.indexOf(anchor), passages.indexOf(cursor)];
    return rangeOver(
      from < to ? passages.slice(from, to + 1) : passages.slice(to, from + 1).reverse(),
    );
  }

  /** @param {HTMLElement | undefined} passage @param {boolean} extend */
  function pick(passage, extend) {
    cursor = passage;
    if (!extend || !anchor?.isConnected) anchor = passage;
    const lines = picked();
    for (const other of content.querySelectorAll(".picked")) other.classList.remove("picked");
    for (const other of anchor === cursor ? [cursor] : passagesIn(content)) {
      if (other && lines && covers(lines, other)) other.classList.add("picked");
    }
  }

  /** Lines are picked from where the selection is, and then it is no longer what a comment is on. */
  function leaveSelection() {
    const selected = selectionIn(content);
    const { lines } = selected ?? {};
    if (lines)
      pick(
        passagesIn(content).findLast((passage) => covers(lines, passage)),
        false,
      );
    if (selected) getSelection()?.removeAllRanges();
  }

  /** @param {number} step @param {boolean} extend */
  function move(step, extend) {
    if (step) leaveSelection();
    const passages = passagesIn(content);
    const isInSight =
      cursor && cursor.getBoundingClientRect().bottom > 0 && topOf(cursor) < innerHeight;
    pick(
      cursor && isInSight
        ? (passages[passages.indexOf(cursor) + step] ?? cursor)
        : firstInSight(passages),
      extend,
    );
    cursor?.scrollIntoView({ block: "nearest" });
  }

  /** Starts from the line that is picked. @param {boolean} extend */
  function selectWord(extend) {
    const selection = getSelection();
    if (!selectionIn(content)) {
      move(0, false);
      selection?.collapse(cursor ?? null);
    } else if (!extend) {
      selection?.collapseToEnd();
    }
    selection?.modify("extend", "forward", "word");
    pick(undefined, false);
  }

  /** Removed text is on no line of this plan, so what is said of it joins the feedback. @param {string} quote */
  function commentOnRemoved(quote) {
    const { draft } = review;
    draft.feedback += `${draft.feedback && "\n\n"}On the removed “${quote}”: `;
    draft.touch();
    const field = document.querySelector(".answer-form textarea");
    if (!(field instanceof HTMLTextAreaElement)) return;
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  }

  function comment() {
    const selected = selectionIn(content);
    if (!selected && !picked()) move(0, false);
    const lines = selected ? selected.lines : picked();
    if (!review.isOpen) return;
    getSelection()?.removeAllRanges();
    isTapping = false;
    popup.hidden = true;
    if (!lines) return selected && commentOnRemoved(selected.quote);
    pick(cursor, false);
    cursor?.classList.remove("picked");
    startComment(lines, selected?.quote ? `“${selected.quote}”: ` : "");
  }

  function placePopup() {
    const selected = selectionIn(content);
    popup.hidden = !review.isOpen || !(selected || isTapping);
    const lines = selected ? undefined : picked();
    popup.textContent = lines ? `Comment on ${nameOfLines(lines)}` : "Comment";
    if (!selected) return;
    const frame = element.getBoundingClientRect();
    const left = Math.min(selected.box.right - frame.left - 40, frame.width - 110);
    popup.style.left = `${Math.max(left, 8)}px`;
    popup.style.top = `${Math.min(selected.box.bottom, innerHeight - 100) - frame.top + 6}px`;
  }

  /** @param {HTMLElement} passage */
  function tap(passage) {
    getSelection()?.removeAllRanges();
    const isAgain = isTapping && passage === cursor;
    const extendsRange = isTapping && !isAgain && passage.dataset.path === anchor?.dataset.path;
    pick(isAgain ? undefined : passage, extendsRange);
    isTapping = !isAgain;
    placePopup();
  }

  let isTouch = false;
  content.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));
  content.onmousedown = (event) => {
    const passage = passageAt(event);
    if (!passage || !review.isOpen) return;
    if (isTouch) return tap(passage);
    const isOnGutter =
      event.target instanceof Element && event.target.matches(".gutter, .old-gutter");
    if (!isOnGutter || event.button !== 0) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
    isDragging = true;
    // Shift extends the comment that the first click began.
    if (event.shiftKey) review.draft.comments = review.draft.comments.filter(({ text }) => text);
    pick(passage, event.shiftKey);
  };
  content.onmouseover = (event) => isDragging && pick(passageAt(event) ?? cursor, true);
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
    "]": () => selectWord(false),
    "}": () => selectWord(true),
    c: comment,
    Escape() {
      leaveSelection();
      pick(undefined, false);
    },
  };
  return { element, keys };
}
