// The panels above the answer form: how the plan ended, and what has happened to its drafts.
import { go } from "./address.js";
import { button, copyButton, el, fill } from "./dom.js";
import { hasRemarks } from "./draft_value.js";
import { live, longestWaitFirst } from "./live.js";
import { stateBadge } from "./rows.js";
import { nameOfLines } from "./unit.js";

/** @import { Review } from "./review.js" */

/** Opens the next item of the inbox, going round. @param {{requestId: string}} item */
export function openNextItem(item) {
  const rows = longestWaitFirst();
  const next = rows[rows.findIndex(({ requestId }) => requestId === item.requestId) + 1];
  go((next ?? rows[0])?.address ?? "#/");
}

/** @param {{requestId: string, createdAt: number}} item that has ended. Its id may be taken again */
export function onwardButton(item) {
  const hasNext = longestWaitFirst().some(
    (row) => row.requestId !== item.requestId || row.createdAt !== item.createdAt,
  );
  return button(hasNext ? "Next item" : "Back to the inbox", () => openNextItem(item));
}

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
  const sentence = el("p", "", `Your draft was not sent. ${place}`);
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
    plan.answer.feedback && el("blockquote", "", plan.answer.feedback),
    el("div", "buttons", onward),
    !review.isSending && draftAsText(review) && unsentDraft(review),
  );
}

/** @param {Review} review */
function carryOffer(review) {
  const { unsentOn, plan } = review;
  if (!unsentOn) return undefined;
  return el(
    "section",
    "panel notice",
    el("p", "", `Your draft on revision ${unsentOn.revision} was never sent.`),
    el(
      "div",
      "buttons",
      button("Carry it here", () => review.carry(unsentOn, plan)),
    ),
  );
}

/** @param {Review} review */
function unknownEdit({ edit }) {
  const change = edit === undefined ? "discarded the edit" : "changed the text to approve";
  return el("p", "panel notice", `Another window has ${change}.`);
}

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
        review.isOpen ? carryOffer(review) : ending(review),
        review.isOpen && review.hasUnknownEdit && unknownEdit(review),
        review.displacedEdits.length > 0 && displacedEditsOffer(showDisplacedEdits),
      ]),
  );
  return element;
}
