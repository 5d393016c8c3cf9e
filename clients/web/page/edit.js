// Editing the plan. A text field cannot show hidden characters, so the server's safe diff of the
// edit is always beside it.
import { call, messageOf } from "./api.js";
import { button, el, fill, setText } from "./dom.js";
import { diffCounts, diffLines } from "./lines.js";
import { live } from "./live.js";

/** @import { Review } from "./review.js" */
/** @import { View } from "./types.js" */

const TYPING_MS = 200;

/** Gives whether it is shown. @param {HTMLElement} place @param {Review} review @param {string} [editedPlan] */
async function diffOfEdit(place, review, editedPlan, isWanted = () => true) {
  try {
    const diff = await call("compare", { requestId: review.plan.requestId, editedPlan });
    if (!isWanted()) return false;
    const heading = el(
      "div",
      "strip",
      el("strong", "", "Changes to the agent's text"),
      diffCounts(diff),
    );
    fill(place, [heading, diffLines(diff)]);
    return true;
  } catch (error) {
    fill(place, [el("p", "strip problem", `The changes cannot be shown: ${messageOf(error)}.`)]);
    return false;
  }
}

/** @param {Review} review @returns {View} */
export function approvedEditTab(review) {
  const changes = el("div");
  diffOfEdit(changes, review);
  const note = el("p", "strip notice", "The plan was approved with this edit.");
  return { element: el("div", "sheet", note, changes) };
}

/** @param {Review} review @param {AbortSignal} signal @returns {View} */
export function editTab(review, signal) {
  const { draft } = review;
  const field = el("textarea", {
    value: review.text.raw,
    spellcheck: false,
    ariaLabel: "Plan text",
  });
  // As the field spells it, with LF for every line break.
  const original = field.value;
  const note = el("span");
  const changes = el("div");
  let timer = 0;

  /** @param {string | undefined} editedPlan */
  function setEdit(editedPlan) {
    draft.editedPlan = editedPlan;
    draft.touch();
  }

  async function compare() {
    const { edit } = review;
    const isWanted = () => edit === review.edit && !signal.aborted;
    if (edit === undefined) changes.replaceChildren();
    else if (await diffOfEdit(changes, review, edit, isWanted)) review.editOnScreen = edit;
    review.changed();
  }

  const discard = button(
    "Discard the edit",
    () => confirm("Discard your edit?") && setEdit(undefined),
  );
  field.oninput = () => setEdit(field.value === original ? undefined : field.value);
  const strip = el("div", "strip", note, discard);
  review.watchFor(
    () => [review.edit, review.isOpen, live.link],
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
      clearTimeout(timer);
      timer = setTimeout(compare, TYPING_MS);
    },
    signal,
  );
  signal.addEventListener("abort", () => (review.editOnScreen = undefined));
  return { element: el("div", "sheet editor", strip, field, changes) };
}
