// How the plan ended, what came after it, and what can be done with a draft that was never sent.
import { go } from "./address.js";
import { button, el, fill } from "./dom.js";
import { hasRemarks } from "./draft_value.js";
import { live, longestWaitFirst } from "./live.js";
import { stateBadge } from "./rows.js";
import { nameOfLines } from "./unit.js";

/** @import { Review } from "./review.js" */

/** Opens the next plan of the inbox, going round. @param {Review} review */
export function openNextPlan({ plan }) {
  const plans = longestWaitFirst();
  const next = plans[plans.findIndex(({ requestId }) => requestId === plan.requestId) + 1];
  go((next ?? plans[0])?.address ?? "#/");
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
  const copy = button("Copy", () =>
    navigator.clipboard.writeText(draftAsText(review)).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "The browser refused"),
    ),
  );
  const carry =
    newer?.pending &&
    hasRemarks(draft.value) &&
    button(`Carry to revision ${newer.revision}`, async () => {
      if (await review.carry(review.plan, newer)) go(newer.address);
    });
  const discard = button("Discard", () => confirm("Discard your draft?") && draft.clear());
  const sentence = el("p", "", "Your draft was not sent. It is kept here.");
  return el("div", "unsent", sentence, el("div", "buttons", carry, copy, discard));
}

/** @param {Review} review */
function ending(review) {
  const { plan, newer, isDeleted } = review;
  const onward = newer
    ? button(`Open revision ${newer.revision}`, () => go(newer.address), "accent")
    : button(live.pending.size ? "Next plan" : "Back to the inbox", () => openNextPlan(review));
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
export function notices(review) {
  const element = el("div", { className: "notices", role: "status" });
  review.watchFor(
    () => [
      review.problem,
      review.unsentOn,
      !review.isOpen && [
        [review.plan.ending, review.isDeleted, review.newer, review.isSending],
        [hasRemarks(review.draft.value), review.edit === undefined, live.pending.size > 0],
      ],
    ],
    () =>
      fill(element, [
        review.problem && el("p", "panel problem", review.problem),
        review.isOpen ? carryOffer(review) : ending(review),
      ]),
  );
  return element;
}
