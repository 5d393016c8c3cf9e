import { answerButton } from "./answer_button.js";
import { counted, el } from "./dom.js";
import { hasRemarks } from "./draft_value.js";
import { formFields } from "./form_fields.js";
import { live } from "./live.js";
import { isAmidProse } from "./shortcuts.js";
import { setText } from "./text_field.js";

/** @import { Draft } from "./draft.js" */
/** @import { Review } from "./review.js" */

/** @param {Draft} draft */
function savingStatus({ isSaved, isBackedUp, isPlanGone, problem, value }) {
  // A choice alone is not worth a word.
  if (isSaved && !hasRemarks(value) && value.editedPlan === undefined) return "";
  if (isPlanGone) return "Draft not saved";
  if (isSaved) return "Draft saved";
  if (!problem) return "Saving…";
  return isBackedUp ? "Draft kept in this browser" : "Draft not saved";
}

/** @param {Review} review @param {string | undefined} action unless it is the usual one */
function approveLabel({ draft, edit, showsWhatIsApproved }, action) {
  if (!showsWhatIsApproved) return `See ${edit === undefined ? "plan" : "edit"} to approve`;
  const what = edit !== undefined ? " edited plan" : hasRemarks(draft.value) ? " with notes" : "";
  return `Approve${what}${action ? `: ${action}` : ""}`;
}

/** @param {Review} review @param {boolean} hasChoice */
function whatIsSent({ draft, edit }, hasChoice) {
  const comments = draft.value.comments?.length;
  if (edit?.trim() === "") return "The edited plan is empty, so it cannot be approved.";
  return [
    !hasChoice && "To approve, first pick what the agent may do.",
    comments && `${counted(comments, "comment")} will be sent with your answer.`,
    edit !== undefined && "Your edit is sent only if you approve.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Review} review @param {() => void} showWhatIsApproved */
export function answerForm(review, showWhatIsApproved) {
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
  const { form } = review.plan;
  const fields = formFields(form, (choice) => {
    draft.choice = choice;
    draft.touch();
  });
  function approveIfShown() {
    const approval = fields.approval();
    if (!review.showsWhatIsApproved) showWhatIsApproved();
    else if (approval) review.answer(approval);
  }
  const approve = answerButton("good", approveIfShown, fields.startKeys);
  const reject = answerButton("bad", () => review.answer(form.rejection));
  const heading = el("h2");
  const status = el("span", "quiet");
  const summary = el("p", "quiet");
  const buttons = el("div", "answer-buttons", summary, reject.element, approve.element);
  const element = el(
    "section",
    "panel answer-form",
    el("header", "", heading, status),
    feedback,
    fields.element,
    buttons,
  );

  const settle = () => [approve, reject].forEach((button) => button.settle());
  review.watchFor(() => [review.isOpen, review.plan.notice, draft.changesFromElsewhere], settle);
  review.watchFor(() => [review.edit, review.showsWhatIsApproved], approve.settle);
  review.watch(() => {
    const { isOpen, edit } = review;
    fields.show(draft.choice);
    const canAnswer = isOpen && !review.isSending && !review.doubt && live.connection === "online";
    const hasChoice = Boolean(fields.approval());
    approve.set(
      approveLabel(review, fields.unusualAction()),
      canAnswer && hasChoice && edit?.trim() !== "",
    );
    reject.set(hasRemarks(draft.value) ? "Request changes" : "Reject", canAnswer);
    setText(feedback, draft.feedback);
    heading.textContent = isOpen ? "Your review" : "Unsent feedback";
    status.textContent = review.isSending ? "Sending…" : savingStatus(draft);
    status.title = draft.problem;
    summary.textContent = whatIsSent(review, hasChoice);
    fields.element.hidden = buttons.hidden = !isOpen;
    element.hidden = !isOpen && !draft.feedback && document.activeElement !== feedback;
  });
  const keys = {
    f: () => feedback.focus(),
    // A line of prose may well end in this letter, and then Enter.
    [form.keys.approve]: () => isAmidProse() || approve.focusByShortcut(),
    [form.keys.approve.toUpperCase()]: approve.focusByShortcut,
    [form.keys.reject]: reject.focusByShortcut,
    [form.keys.reject.toUpperCase()]: reject.focusByShortcut,
  };
  return { element, keys, settle };
}
