// Editing the plan.
import { button, el } from "../frame/dom.js";
import { showEditDiff } from "./edit_diff.js";
import { live } from "../server/live.js";
import { Loader } from "../server/loader.js";
import { setText } from "../item/text_field.js";

/** @import { Review } from "../item/review.js" */
/** @import { View } from "../types.js" */

const TYPING_MS = 200;

/** Where the person was in the field, for the way back from another tab. @type {WeakMap<Review, number[]>} */
const places = new WeakMap();

/** @param {Review} review @returns {View} */
export function approvedEditTab(review) {
  const changes = el("div");
  showEditDiff(changes, review.item);
  const note = el("p", "strip notice", "The plan was approved with this edit.");
  return { element: el("div", "text-panel", note, changes) };
}

/**
 * A field spells every line end as LF. This gives each line its own back, and a new one the first's.
 * @param {string} typed @param {string} raw
 */
function withLineEndsOf(typed, raw) {
  if (!raw.includes("\r")) return typed;
  /** @type {Map<string, string[]>} */
  const ends = new Map();
  for (const [, line, end] of [...raw.matchAll(/([^\r\n]*)(\r\n|\r|\n)/g)].reverse())
    (ends.get(line) ?? ends.set(line, []).get(line))?.push(end);
  const usual = raw.match(/\r?\n/)?.[0] ?? "\n";
  return typed
    .split("\n")
    .map((line, at, all) => (at + 1 < all.length ? line + (ends.get(line)?.pop() ?? usual) : line))
    .join("");
}

/** @param {Review} review @param {AbortSignal} signal @returns {View} */
export function editTab(review, signal) {
  const field = el("textarea", {
    value: review.text.raw,
    spellcheck: false,
    ariaLabel: "Plan text",
  });
  // As the field spells it, with LF for every line break.
  const original = field.value;
  const note = el("span");
  const changes = el("div");
  const comparer = new Loader(compare, signal);

  async function compare() {
    const { edit } = review;
    const isWanted = () => edit === review.edit && !signal.aborted;
    if (edit === undefined) changes.replaceChildren();
    else if (await showEditDiff(changes, review.item, edit, isWanted)) review.editOnScreen = edit;
    review.changed();
  }

  const discard = button(
    "Discard the edit",
    () => confirm("Discard your edit?") && review.setEdit(undefined),
  );
  field.oninput = () =>
    review.setEdit(
      field.value === original ? undefined : withLineEndsOf(field.value, review.text.raw),
    );
  const strip = el("div", "strip", note, discard);
  review.watchFor(
    () => [review.edit, review.isOpen, live.connection],
    () => {
      const isEdited = review.edit !== undefined;
      setText(field, review.edit ?? original);
      field.readOnly = !review.isOpen;
      discard.disabled = !isEdited;
      strip.classList.toggle("notice", isEdited);
      if (!review.isOpen) note.textContent = "This edit was not sent.";
      else if (isEdited) note.textContent = "Approving sends this text in place of the agent's.";
      else note.textContent = "Change the text here, and approve your version.";
      review.editOnScreen = undefined;
      comparer.afterPause(TYPING_MS);
    },
    signal,
  );
  const [start, end, top] = places.get(review) ?? [0, 0, 0];
  field.setSelectionRange(start, end);
  requestAnimationFrame(() => top && (field.scrollTop = top));
  signal.addEventListener("abort", () => {
    places.set(review, [field.selectionStart, field.selectionEnd, field.scrollTop]);
    review.editOnScreen = undefined;
  });
  return { element: el("div", "text-panel editor", strip, field, changes) };
}
