// The panels above the answer form: how the item ended, and what has happened to its drafts.
import { go, pinnedAddress } from "../frame/address.js";
import { age } from "../frame/age.js";
import { button, copyButton, el, fill } from "../frame/dom.js";
import { hasRemarks, typedTexts } from "../drafts/draft_value.js";
import { live } from "../server/live.js";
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
  const carry =
    newer?.pending &&
    hasRemarks(draft.value) &&
    button(`Carry to revision ${newer.revision}`, async () => {
      if (await review.carry(review.item, newer)) go(newer.address);
    });
  const discard = button(
    "Discard",
    () => confirm("Discard your draft?") && draft.remove(draft.value),
  );
  const place = draft.isItemGone ? "Copy it before you leave this page." : "It is kept here.";
  const sentence = el(
    "p",
    "",
    `Your ${typedTexts(draft.value).length ? "draft" : "edit"} was not sent. ${place}`,
  );
  return el("div", "unsent", sentence, el("div", "buttons", carry, copy, discard));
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
    el("div", "buttons", onward),
    !review.isSending && draftAsText(review) && unsentDraft(review),
  );
}

/** What a pending item's agent wants known. @param {Review} review */
function agentsNotice(review) {
  const { notice, canHandBack } = review.item;
  const handBack =
    canHandBack &&
    el(
      "div",
      "buttons",
      button("Hand it back", () => review.handBack()),
    );
  return (notice || canHandBack) && el("section", "panel notice", el("p", "", notice), handBack);
}

/** @param {Review} review */
function carryOffer(review) {
  const { unsentOn, item } = review;
  if (!unsentOn) return undefined;
  const { row, hasRemarks, hasEdit } = unsentOn;
  const what = hasRemarks ? `draft${hasEdit ? ", with an edit," : ""} on` : "edit of";
  return el(
    "section",
    "panel notice",
    el("p", "", `Your ${what} revision ${row.revision} was never sent.`),
    el(
      "div",
      "buttons",
      hasRemarks && button("Carry it here", () => review.carry(row, item)),
      hasEdit && button("See the edit", () => go(pinnedAddress(row))),
    ),
  );
}

/** @param {Review} review */
function unknownEdit({ edit }) {
  const change = edit === undefined ? "discarded the edit" : "changed the text to approve";
  return el("p", "panel notice", `Another window has ${change}.`);
}

/** @param {Review} review */
const refusalOf = ({ draft }) =>
  draft.isRefused &&
  !draft.isItemGone &&
  `Your draft cannot be saved: ${draft.problem}. Only this tab has it.`;

/** While the item waits, a problem stands beside its buttons. @param {Review} review */
const problemAtEnd = ({ isOpen, isSending, problem }) => !isOpen && !isSending && problem;

/** @param {() => void} show */
const displacedEditsOffer = (show) =>
  el(
    "section",
    "panel notice",
    el("p", "", "An edit was replaced by another one."),
    el("div", "buttons", button("Show the replaced edit", show)),
  );

/** @param {Review} review @param {string} noun @param {() => void} showDisplacedEdits */
export function notices(review, noun, showDisplacedEdits) {
  const element = el("div", { className: "notices", role: "status" });
  review.watchFor(
    () => [
      problemAtEnd(review),
      refusalOf(review),
      review.item.notice,
      review.unsentOn,
      review.hasUnknownEdit && [review.edit === undefined],
      review.displacedEdits.length > 0,
      !review.isOpen && [
        [review.item.ending, review.gone, review.draft.isItemGone, review.newer, review.isSending],
        [
          hasRemarks(review.draft.value),
          typedTexts(review.draft.value).length > 0,
          review.edit === undefined,
          live.pending.size > 0,
        ],
      ],
    ],
    () =>
      fill(element, [
        problemAtEnd(review) && el("p", "panel problem", review.problem),
        refusalOf(review) && el("p", "panel problem", refusalOf(review)),
        review.isOpen && agentsNotice(review),
        review.isOpen ? carryOffer(review) : ending(review, noun),
        review.isOpen && review.hasUnknownEdit && unknownEdit(review),
        review.displacedEdits.length > 0 && displacedEditsOffer(showDisplacedEdits),
      ]),
  );
  return element;
}
