// The panels above the answer form: how the item ended, and what has happened to its drafts.
import { go, pinnedAddress } from "../frame/address.js";
import { age } from "../frame/age.js";
import { button, buttonRow, copyButton, el } from "../frame/dom.js";
import { hasNotes, typedTexts } from "../drafts/draft_value.js";
import { onwardButton } from "../lists/queue.js";
import { stateBadge } from "../lists/rows.js";

/** @import { Review } from "./review.js" */

/** @param {Review} review */
const draftAsText = ({ draft }) =>
  [...typedTexts(draft.value), draft.editedPlan].filter(Boolean).join("\n\n");

/** @param {Review} review */
function unsentDraft(review) {
  const { draft, newer } = review;
  const copy = copyButton(() => draftAsText(review));
  const move =
    newer?.pending &&
    hasNotes(draft.value) &&
    button(`Carry to revision ${newer.revision}`, async () => {
      if (await review.moveDraft(review.item, newer)) go(newer.address);
    });
  const discard = button(
    "Discard",
    () => confirm("Discard your draft?") && draft.remove(draft.value),
  );
  const place = draft.isItemGone ? "Copy it before you leave this page." : "It is kept here.";
  const sentence = `Your ${typedTexts(draft.value).length ? "draft" : "edit"} was not sent. ${place}`;
  return el("div", "unsent", el("p", "", sentence), buttonRow(move, copy, discard));
}

/** @param {Review} review @param {string} noun */
function ending(review, noun) {
  const { item, newer, gone } = review;
  const fate = gone?.cause
    ? `The daemon says: ${gone.cause}.`
    : `The daemon no longer has this ${noun}.`;
  const onward = newer
    ? button(`Open revision ${newer.revision}`, () => go(newer.address), "accent")
    : onwardButton(item);
  return el(
    "section",
    `panel ending tone-${item.tone}`,
    el("header", "", el("h2", "", `This ${noun} has ended`), !gone && stateBadge(item)),
    el("p", "", gone ? fate : item.ending),
    item.endedAt > 0 && el("p", "quiet", "Ended ", age(item.endedAt), "."),
    item.answer.feedback && el("blockquote", "", item.answer.feedback),
    buttonRow(onward),
    !review.isSending && draftAsText(review) && unsentDraft(review),
  );
}

/** @param {string} text @param {import("../frame/dom.js").Child[]} buttons */
const notice = (text, ...buttons) =>
  el("section", "panel notice", el("p", "", text), buttons.some(Boolean) && buttonRow(...buttons));

/** @param {Review} review */
function moveOffer(review) {
  if (!review.unsentOn) return undefined;
  const { row, hasNotes, hasEdit } = review.unsentOn;
  const what = hasNotes ? `draft${hasEdit ? ", with an edit," : ""} on` : "edit of";
  return notice(
    `Your ${what} revision ${row.revision} was never sent.`,
    hasNotes && button("Carry it here", () => review.moveDraft(row, review.item)),
    hasEdit && button("See the edit", () => go(pinnedAddress(row))),
  );
}

/** @param {Review} review */
function whileOpen(review) {
  const { item, edit } = review;
  const handBack = item.canHandBack && button("Hand it back", () => review.handBack());
  const change = edit === undefined ? "discarded the edit" : "changed the text to approve";
  return [
    (item.notice || handBack) && notice(item.notice, handBack),
    moveOffer(review),
    review.hasUnknownEdit && notice(`Another window has ${change}.`),
  ];
}

/** @param {Review} review @param {string} noun @param {() => void} showDisplacedEdits */
export function notices(review, noun, showDisplacedEdits) {
  return review.keepFilled(el("div", { className: "notices", role: "status" }), () => {
    const { draft, isOpen, isSending, problem } = review;
    const refusal = `Your draft cannot be saved: ${draft.problem}. Only this tab has it.`;
    const showReplaced = button("Show the replaced edit", showDisplacedEdits);
    return [
      // While the item waits, a problem stands beside its buttons.
      !isOpen && !isSending && problem && el("p", "panel problem", problem),
      draft.isRefused && !draft.isItemGone && el("p", "panel problem", refusal),
      ...(isOpen ? whileOpen(review) : [ending(review, noun)]),
      review.displacedEdits.length > 0 &&
        notice("An edit was replaced by another one.", showReplaced),
    ];
  });
}
