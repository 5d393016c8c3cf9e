import { answerButton } from "./answer_button.js";
import { approvalChoices } from "./choices.js";
import { counted, el, setText } from "./dom.js";
import { hasRemarks } from "./draft_value.js";
import { live } from "./live.js";

/** @import { Draft } from "./draft.js" */
/** @import { Review } from "./review.js" */

/** @param {Draft} draft */
function savingStatus({ isSaved, isShelved, problem, value }) {
  if (isSaved) return hasRemarks(value) || value.editedPlan ? "Draft saved" : "";
  if (!problem) return "Saving…";
  return isShelved ? "Draft kept in this browser" : "Draft not saved";
}

/** @param {Review} review */
function whatIsSent({ draft, edit }) {
  const comments = draft.value.comments?.length;
  if (edit?.trim() === "") return "The edited plan is empty, so it cannot be approved.";
  return [
    comments && `${counted(comments, "comment")} will be sent with your answer.`,
    edit !== undefined && "Your edit is sent only if you approve.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Review} review @param {() => void} showEdit */
export function answerForm(review, showEdit) {
  const { draft } = review;
  const feedback = el("textarea", {
    rows: 3,
    ariaLabel: "Feedback",
    placeholder: "What should change, or notes to go with your approval",
  });
  feedback.oninput = () => {
    draft.feedback = feedback.value;
    draft.touch();
  };
  const choices = approvalChoices(review.plan.offer);
  const hidesEdit = () => review.edit !== review.editOnScreen;
  const approve = answerButton("good", () =>
    hidesEdit() ? showEdit() : review.answer(choices.response()),
  );
  const reject = answerButton("bad", () => review.answer({ approved: false }));
  const heading = el("h2");
  const status = el("span", "quiet");
  const summary = el("p", "quiet");
  const buttons = el("div", "answer-buttons", summary, reject.element, approve.element);
  const element = el(
    "section",
    "panel answer-form",
    el("header", "", heading, status),
    feedback,
    choices.element,
    buttons,
  );

  review.watchFor(() => [review.isOpen, review.edit, review.editOnScreen], approve.settle);
  review.watchFor(() => review.isOpen, reject.settle);
  review.watch(() => {
    const { isOpen, edit } = review;
    const canAnswer = isOpen && !review.isSending && live.link === "online";
    const remarks = hasRemarks(draft.value);
    const unedited = remarks ? "Approve with notes" : "Approve";
    const edited = hidesEdit() ? "See edit to approve" : "Approve edited plan";
    approve.set(edit === undefined ? unedited : edited, canAnswer && edit?.trim() !== "");
    reject.set(remarks ? "Request changes" : "Reject", canAnswer);
    setText(feedback, draft.feedback);
    heading.textContent = isOpen ? "Your review" : "Unsent feedback";
    status.textContent = savingStatus(draft);
    status.title = draft.problem;
    summary.textContent = whatIsSent(review);
    choices.element.hidden = buttons.hidden = !isOpen;
    element.hidden = !isOpen && !draft.feedback && document.activeElement !== feedback;
  });
  const keys = { f: () => feedback.focus(), A: approve.focusByShortcut, R: reject.focusByShortcut };
  const settle = () => [approve, reject].forEach((button) => button.settle());
  return { element, keys, settle };
}
