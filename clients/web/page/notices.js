// The panels above the answer form: how the plan ended, and what has happened to its drafts.
import { go, pinnedAddress } from "./address.js";
import { button, copyButton, el, fill } from "./dom.js";
import { hasRemarks } from "./draft_value.js";
import { agentsNotice, endedAt } from "./item_header.js";
import { live } from "./live.js";
import { onwardButton } from "./queue.js";
import { stateBadge } from "./rows.js";
import { nameOfLines } from "./unit.js";

/** @import { Review } from "./review.js" */

/** @param {Review} review */
function draftAsText({ draft }) {
  const { feedback, comments = [], editedPlan } = draft.value;
  const remarks = comments.map((comment) => `On ${nameOfLines(comment)}: ${comment.text}`);
  return [feedback, ...remarks, editedPlan].filter(Boolean).join("\n\n");
}

/** @param {Review} review */
function unsentDraft(review) {
  const { draft, newer } = review;
  const copy = copyButton(() => draftAsText(review));
  const carry =
    newer?.pending &&
    hasRemarks(draft.value) &&
    button(`Carry to revision ${newer.revision}`, async () => {
      if (await review.carry(review.plan, newer)) go(newer.address);
    });
  const discard = button(
    "Discard",
    () => confirm("Discard your draft?") && draft.remove(draft.value),
  );
  const place = draft.isPlanGone ? "Copy it before you leave this page." : "It is kept here.";
  const sentence = el(
    "p",
    "",
    `Your ${hasRemarks(draft.value) ? "draft" : "edit"} was not sent. ${place}`,
  );
  return el("div", "unsent", sentence, el("div", "buttons", carry, copy, discard));
}

/** @param {Review} review */
function ending(review) {
  const { plan, newer, isDeleted } = review;
  const onward = newer
    ? button(`Open revision ${newer.revision}`, () => go(newer.address), "accent")
    : onwardButton(plan);
  return el(
    "section",
    `panel ending tone-${plan.tone}`,
    el("header", "", el("h2", "", "This review has ended"), !isDeleted && stateBadge(plan)),
    el("p", "", isDeleted ? "The daemon no longer has this plan." : plan.ending),
    endedAt(plan),
    plan.answer.feedback && el("blockquote", "", plan.answer.feedback),
    el("div", "buttons", onward),
    !review.isSending && draftAsText(review) && unsentDraft(review),
  );
}

/** @param {Review} review */
function carryOffer(review) {
  const { unsentOn, plan } = review;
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
      hasRemarks && button("Carry it here", () => review.carry(row, plan)),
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
  !draft.isPlanGone &&
  `Your draft cannot be saved: ${draft.problem}. Only this tab has it.`;

/** @param {() => void} show */
const displacedEditsOffer = (show) =>
  el(
    "section",
    "panel notice",
    el("p", "", "An edit was replaced by another one."),
    el("div", "buttons", button("Show the replaced edit", show)),
  );

/** @param {Review} review @param {() => void} showDisplacedEdits */
export function notices(review, showDisplacedEdits) {
  const element = el("div", { className: "notices", role: "status" });
  review.watchFor(
    () => [
      review.problem,
      refusalOf(review),
      review.plan.notice,
      review.unsentOn,
      review.hasUnknownEdit && [review.edit === undefined],
      review.displacedEdits.length > 0,
      !review.isOpen && [
        [
          review.plan.ending,
          review.isDeleted,
          review.draft.isPlanGone,
          review.newer,
          review.isSending,
        ],
        [hasRemarks(review.draft.value), review.edit === undefined, live.pending.size > 0],
      ],
    ],
    () =>
      fill(element, [
        review.problem && el("p", "panel problem", review.problem),
        refusalOf(review) && el("p", "panel problem", refusalOf(review)),
        review.isOpen && agentsNotice(review.plan, () => review.handBack()),
        review.isOpen ? carryOffer(review) : ending(review),
        review.isOpen && review.hasUnknownEdit && unknownEdit(review),
        review.displacedEdits.length > 0 && displacedEditsOffer(showDisplacedEdits),
      ]),
  );
  return element;
}
