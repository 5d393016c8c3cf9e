// The panels above the answer form: how the item ended, and what has happened to its drafts.
import { go, pinnedAddress } from "../frame/address.js";
import { age, localTime } from "../frame/age.js";
import { button, buttonRow, copyButton, el } from "../frame/dom.js";
import { hasNotes, typedTexts } from "../drafts/draft_value.js";
import { onwardButton } from "../lists/queue.js";
import { stateBadge } from "../lists/rows.js";

/** @import { Review } from "./review.js" */

/** @param {Review} review */
const draftAsText = ({ draft }) =>
  [...typedTexts(draft.value), draft.editedPlan].filter(Boolean).join("\n\n");

/** @param {import("../types.js").Row} newer */
const nameOf = ({ kind, revision }) => (kind === "turn" ? "the next turn" : `revision ${revision}`);

/** @param {Review} review */
const hasMovedOn = ({ draft, item }) => draft.id.requestId !== item.requestId;

/** @param {Review} review */
function placeOfDraft(review) {
  const { draft, item } = review;
  if (hasMovedOn(review)) return "It is now the next turn's draft.";
  if (!draft.hasPlace) return "Copy it before you leave this page.";
  return draft.turn && !item.answer.feedback
    ? "It is kept for this session's next turn."
    : "It is kept here.";
}

/** @param {Review} review */
function unsentDraft(review) {
  const { draft, newer } = review;
  const copy = copyButton(() => draftAsText(review));
  const move =
    newer?.pending &&
    hasNotes(draft.value) &&
    !hasMovedOn(review) &&
    button(`Carry to ${nameOf(newer)}`, async () => {
      const into = review.newer ?? newer;
      if (await review.moveDraft(review.item, into)) go(into.address);
    });
  const discard = button(
    "Discard",
    () => confirm("Discard your draft?") && draft.remove(draft.value),
  );
  const place = placeOfDraft(review);
  const sentence = `Your ${typedTexts(draft.value).length ? "draft" : "edit"} was not sent. ${place}`;
  return el("div", "unsent", el("p", "", sentence), buttonRow(move, copy, discard));
}

export const TURN_HAS_GONE = "It was dismissed, or its agent has gone on.";

/** @param {Review} review @param {string} noun */
function howItEnded({ item, gone, wasResumed }, noun) {
  if (wasResumed) return "Its session has been resumed, in a new tmux window.";
  if (item.kind === "turn") return item.pending ? TURN_HAS_GONE : item.ending;
  if (!gone) return item.ending;
  return gone.cause ? `The daemon says: ${gone.cause}.` : `The daemon no longer has this ${noun}.`;
}

/** @param {Review} review @param {string} noun */
function ending(review, noun) {
  const { item, newer, gone } = review;
  const ofTurn = item.answer.feedback ? "Your reply" : "This turn no longer waits";
  const heading = item.kind === "turn" ? ofTurn : `This ${noun} has ended`;
  const onward = newer
    ? button(`Open ${nameOf(newer)}`, () => go(newer.address), "accent")
    : onwardButton(item);
  return el(
    "section",
    `panel ending tone-${item.tone}`,
    el("header", "", el("h2", "", heading), !gone && stateBadge(item)),
    el("p", "", howItEnded(review, noun)),
    item.kind !== "turn" && item.endedAt > 0 && el("p", "quiet", "Ended ", age(item.endedAt), "."),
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

/** What to know before answering. @param {import("../types.js").Item} item */
export function noticeOf({ retryAt = 0, notice }) {
  const lifts = retryAt > Date.now() ? "lifts" : "lifted";
  return [retryAt && `The limit ${lifts} at ${localTime(retryAt)}.`, notice]
    .filter(Boolean)
    .join("\n");
}

/** @param {Review} review */
function whileOpen(review) {
  const { item, edit } = review;
  const handBack = item.canHandBack && button("Hand it back", () => review.handBack());
  const change = edit === undefined ? "discarded the edit" : "changed the text to approve";
  return [
    (noticeOf(item) || handBack) && notice(noticeOf(item), handBack),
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
