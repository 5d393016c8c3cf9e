// The answer panel of any kind of item, or of several at once, with its keys.
import { button, counted, el, setLabel, showHint } from "../frame/dom.js";
import { hasNotes } from "../drafts/draft_value.js";
import { formFields } from "./form_fields.js";
import { takesInput } from "../frame/guard.js";
import { live } from "../server/live.js";
import { beginAnswer, cancelAnswer } from "../frame/shortcuts.js";
import { setText } from "./text_field.js";

/** @import { Draft } from "../drafts/draft.js" */
/** @import { Kind } from "./kinds.js" */
/** @import { Review } from "./review.js" */
/** @import { Body, Keys, Picks } from "../types.js" */

/**
 * @typedef {Pick<Review,
 *   "watch" | "form" | "isOpen" | "isSending" | "doubt" | "problem" | "edit" | "showsWhatIsApproved"
 * > & {
 *   draft: Pick<Draft, "feedback" | "choice" | "texts" | "status" | "problem" | "touch"> &
 *     {value: Partial<Draft["value"]>},
 *   answer: (picks: Picks) => unknown,
 * }} Answerable
 */

/**
 * A button's label, and what it sends now. It is off while it has neither that nor an `instead`.
 * @typedef {{label: string, sending?: Picks, instead?: () => void, note?: string}} Verdict
 */

/** @param {Answerable} review @param {ReturnType<typeof formFields>} fields @param {Body} body @returns {Verdict} */
function acceptance(review, fields, body) {
  const { draft, edit } = review;
  const { yes, takesNotes, needsWords, yesIfBlank, whyNoYes } = review.form;
  const { feedback, comments } = takesNotes ? draft.value : {};
  if (whyNoYes) return { label: yes };
  // A session is resumed with a prompt alone.
  if (needsWords && comments && !yesIfBlank) {
    const unseen = body.countUnseenComments?.();
    if (unseen)
      return { label: `See ${counted(unseen, "comment")} to reply`, instead: body.showWholeReply };
    return {
      label: `${yes} with ${counted(comments.length, "comment")}`,
      sending: { accepts: true, feedback, comments },
    };
  }
  if (needsWords)
    return feedback?.trim()
      ? { label: yes, sending: { accepts: true, feedback } }
      : { label: yesIfBlank ?? yes, sending: yesIfBlank ? { accepts: true } : undefined };
  if (edit?.trim() === "")
    return {
      label: `${yes} edited plan`,
      note: "The edited plan is empty, so it cannot be approved.",
    };
  const empty = fields.firstEmpty();
  const note = [
    empty?.ifEmpty,
    comments && `${counted(comments.length, "comment")} will be sent with your answer.`,
    edit !== undefined && "Your edit is sent only if you approve.",
  ]
    .filter(Boolean)
    .join(" ");
  if (!review.showsWhatIsApproved)
    return {
      label: `See ${edit === undefined ? "plan" : "edit"} to approve`,
      note,
      instead: body.showWhatIsApproved,
    };
  const what =
    edit !== undefined ? " edited plan" : hasNotes({ feedback, comments }) ? " with notes" : "";
  const picks = { accepts: true, ...fields.picks(), feedback, comments, editedPlan: edit };
  return { label: yes + what + fields.afterYes(), note, sending: empty ? undefined : picks };
}

/** @param {Answerable} review @returns {Verdict} */
function refusal({ draft, form }) {
  if (form.needsWords) return { label: form.no, sending: { accepts: false } };
  const { feedback, comments } = draft.value;
  const label = hasNotes(draft.value) ? form.noWithWords : form.no;
  return { label, sending: { accepts: false, feedback, comments } };
}

/** @param {Answerable} review @param {string} look @param {() => Verdict} verdict */
function verdictButton(review, look, verdict) {
  const press = ({ sending, instead } = verdict()) =>
    sending ? review.answer(sending) : instead?.();
  const element = button("", press, look);
  review.watch(() => {
    const { label, sending, instead } = verdict();
    const canAnswer =
      review.isOpen && !review.isSending && !review.doubt && live.connection === "online";
    setLabel(element, label);
    element.toggleAttribute("data-off", !canAnswer || !(sending || instead));
  });
  return element;
}

/** Gives whether the guard let it be picked. @param {HTMLInputElement} input */
function pickByKey(input) {
  if (!takesInput(input)) return false;
  input.closest("label")?.scrollIntoView({ block: "nearest" });
  input.click();
  return true;
}

/** A digit picks in the current part. @param {ReturnType<typeof formFields>["parts"]} parts @returns {Keys} */
function partKeys(parts) {
  let current = 0;
  /** @param {number} index */
  function mark(index) {
    current = Math.min(Math.max(index, 0), parts.length - 1);
    parts.forEach(({ element }, at) => element.classList.toggle("current", at === current));
    return parts[current].element;
  }
  const moveBy = (/** @type {number} */ step) =>
    mark(current + step).scrollIntoView({ block: "nearest" });
  parts.forEach(({ element }, index) => element.addEventListener("focusin", () => mark(index)));
  mark(0);
  /** @type {Keys} */
  const keys = { o: () => parts[current].words.focus(), j: () => moveBy(1), k: () => moveBy(-1) };
  for (const digit of "123456789")
    keys[digit] = () => {
      const { choices, multiple } = parts[current];
      const choice = choices.find(({ key }) => key === digit);
      if (choice && pickByKey(choice.input) && !multiple) moveBy(1);
    };
  return keys;
}

/** @param {Answerable["form"]} form */
function placeholderOf({ wordsLabel, needsWords, takesNotes, no }) {
  if (needsWords) return wordsLabel ?? "Your next message to the agent";
  return takesNotes
    ? "What should change, or notes to go with your approval"
    : `Feedback, which is sent if you ${no.split(" ")[0].toLowerCase()}`;
}

/** @param {Answerable} review @param {Pick<Kind, "panel">} kind @param {Body} body */
export function answerPanel(review, kind, body) {
  const { draft, form } = review;
  const feedback = el("textarea", { rows: 1, ariaLabel: form.needsWords ? "Reply" : "Feedback" });
  feedback.oninput = () => {
    draft.feedback = feedback.value;
    draft.touch();
  };
  /** @type {{choice?: string}} */
  const picked = form.keepsChoice ? draft : {};
  const fields = formFields(form.parts, (choice, texts) => {
    picked.choice = choice;
    draft.texts = { ...draft.texts, ...texts };
    draft.touch();
  });
  review.watch(() => fields.show(picked.choice, draft.texts, review.isOpen));
  const verdict = () => acceptance(review, fields, body);
  const yes = verdictButton(review, "good", verdict);
  const no = verdictButton(review, form.needsWords ? "" : "bad", () => refusal(review));
  if (form.needsWords)
    feedback.onkeydown = ({ key, ctrlKey, metaKey, repeat, isComposing }) =>
      void (key === "Enter" && (ctrlKey || metaKey) && !repeat && !isComposing && yes.click());
  const [heading, status, note] = [el("h2"), el("span", "quiet"), el("p", "quiet")];
  const problem = el("p", { className: "problem", role: "status" });
  const buttons = el("div", "answer-buttons", problem, no, yes, note);
  const inputs = kind.panel === "beside" ? [feedback, fields.element] : [fields.element, feedback];
  const element = el(
    "section",
    "panel answer-form",
    el("header", "", heading, status),
    ...inputs,
    buttons,
  );

  review.watch(() => {
    const { isOpen } = review;
    const takesWords = isOpen && !review.form.whyNoYes;
    feedback.placeholder = placeholderOf(review.form);
    yes.hidden = !takesWords;
    setText(feedback, draft.feedback);
    setLabel(heading, isOpen ? "Your answer" : "Not sent");
    setLabel(status, review.isSending ? "Sending…" : draft.status);
    status.title = draft.problem;
    setLabel(note, verdict().note ?? "");
    setLabel(problem, isOpen ? review.problem : "");
    element.classList.toggle("closed", !isOpen);
    buttons.hidden = !isOpen;
    feedback.hidden = !takesWords && !draft.feedback.trim() && document.activeElement !== feedback;
    fields.element.hidden = fields.parts.every((part) => part.element.hidden);
    element.hidden = !isOpen && feedback.hidden && fields.element.hidden;
  });

  const f = () => feedback.focus();
  /** @param {HTMLElement} control @param {boolean} withChoices */
  function begin(control, withChoices) {
    /** @type {Keys} */
    const keys = { f };
    // An answer must not go on without a pick that the guard has dropped.
    for (const { key, input } of withChoices ? fields.parts.flatMap((part) => part.choices) : [])
      keys[key] = () => pickByKey(input) || cancelAnswer();
    if (!beginAnswer(control, keys, fields.undoer())) return;
    element.classList.toggle("picking", withChoices);
    showHint(`Enter sends. ${withChoices ? "The key beside a choice picks it. " : ""}Esc cancels.`);
    const end = () => (element.classList.remove("picking"), showHint(""));
    control.addEventListener("blur", end, { once: true });
  }
  function a() {
    if (form.needsWords && !hasNotes(draft.value) && !review.form.yesIfBlank) f();
    else if (body.isEndOutOfSight?.()) showHint("Read to the end before you answer.");
    else begin(yes, !form.picksFirst && form.parts.length > 0);
  }
  const r = () => begin(no, false);
  return { element, keys: { ...(form.picksFirst && partKeys(fields.parts)), f, a, A: a, r, R: r } };
}
