// Edits that another window's edit replaced. The daemon keeps them until they are dropped.
import { button, copyButton, el, fill } from "../frame/dom.js";
import { showEditDiff } from "./edit_diff.js";

/** @import { Review } from "../item/review.js" */

/** @param {Review} review @param {string} text @param {number} index */
function displacedEdit(review, text, index) {
  const changes = el("div");
  const element = el("details", "", el("summary", "strip", `Replaced edit ${index + 1}`));
  const restore = review.isOpen && button("Use this edit", () => review.restoreEdit(text));
  const copy = copyButton(() => text);
  element.append(el("div", "strip buttons", restore, copy), changes);
  element.ontoggle = () => element.open && showEditDiff(changes, review.item, text);
  element.open = index === 0;
  return element;
}

/** @param {Review} review @param {AbortSignal} signal */
export function displacedEdits(review, signal) {
  const element = el("section", { className: "text-panel displaced", ariaLabel: "Replaced edits" });
  const heading = el(
    "div",
    "strip notice",
    "Two windows edited this plan at once. What was replaced is kept here, and is not sent.",
    button("Drop them", () => confirm("Drop the replaced edits?") && review.draft.dropDisplaced()),
  );
  review.watchFor(
    () => [review.displacedEdits, review.isOpen],
    () => {
      const edits = review.displacedEdits.map((text, at) => displacedEdit(review, text, at));
      fill(element, edits.length ? [heading, ...edits] : []);
      element.hidden = edits.length === 0;
    },
    signal,
  );
  return element;
}
