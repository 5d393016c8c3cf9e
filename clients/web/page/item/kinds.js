// What differs between the kinds of item. All else on an item's page is the same for each.
import { detailBody, givenAnswersBody } from "./ask_bodies.js";
import { counted } from "../frame/dom.js";
import { hasRemarks } from "../drafts/draft_value.js";
import { planTabs } from "../plan/tabs.js";

/** @import { Review } from "./review.js" */
/** @import { AskForm, Body, Form, Item, Part, Pick, Sending } from "../types.js" */

/**
 * A button's label, and what it sends now. It is off while it has neither that nor an `instead`.
 * @typedef {{label: string, sending?: Sending, instead?: () => void, note?: string}} Verdict
 *
 * @typedef {object} Kind
 * @property {string} noun
 * @property {"beside" | "below"} panel where the answer panel is, on a wide screen
 * @property {(review: Review) => Body} body
 * @property {(item: Item) => Part[]} parts
 * @property {boolean} draftsChoice whether what is picked is a part of the draft
 * @property {boolean} picksFirst whether the keys of its choices come before `a`, and not after it
 * @property {string} feedbackHint
 * @property {(review: Review, picks: Pick[], body: Body) => Verdict} yes
 * @property {(review: Review) => Verdict} no
 */

/** @param {Item} item */
const planForm = (item) => /** @type {Form} */ (item.form);
/** @param {Item} item */
const askForm = (item) => /** @type {AskForm} */ (item.form);

/** @param {Review} review */
const feedbackOf = ({ draft }) => (draft.feedback.trim() ? draft.feedback : undefined);

/** @param {Review} review @param {{response: object}} params @param {string} [editedPlan] @returns {Sending} */
function planAnswer(review, params, editedPlan) {
  const [feedback, { comments }] = [feedbackOf(review), review.draft.value];
  const answer = { ...params, response: { ...params.response, feedback }, comments, editedPlan };
  return { params: { answer }, typed: { feedback, comments, editedPlan } };
}

/** @type {Kind["yes"]} */
function approval(review, [action, toggles], body) {
  const { draft, edit, item } = review;
  const form = planForm(item);
  const choice = form.choices[action.chosen[0]];
  const comments = draft.value.comments?.length;
  if (edit?.trim() === "")
    return {
      label: "Approve edited plan",
      note: "The edited plan is empty, so it cannot be approved.",
    };
  const note = [
    !choice && "To approve, first pick what the agent may do.",
    comments && `${counted(comments, "comment")} will be sent with your answer.`,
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
  const what = edit !== undefined ? " edited plan" : hasRemarks(draft.value) ? " with notes" : "";
  if (!choice) return { label: `Approve${what}`, note };
  const on = toggles?.chosen.map((place) => form.toggles[place].name) ?? [];
  const params = choice.answers[choice.toggles.filter((name) => on.includes(name)).join()];
  const label = `Approve${what}${choice.preset ? "" : `: ${choice.label}`}`;
  return { label, note, sending: planAnswer(review, params, edit) };
}

/** A choice's name is its part's index and its own, as in "0.2". @type {Kind["parts"]} */
const askParts = (item) =>
  askForm(item).parts.map((part, index) => ({
    ...part,
    choices: part.choices.map((choice, place) => ({ ...choice, name: `${index}.${place}` })),
  }));

/** @param {string} label @param {Pick[]} parts @returns {Verdict} */
function askAnswer(label, parts) {
  const isFilled = parts.every(({ chosen, text }) => chosen.length || text?.trim());
  return { label, sending: isFilled ? { params: { picks: { parts } } } : undefined };
}

/** @type {Kind["no"]} */
function refusal(review) {
  const feedback = feedbackOf(review);
  const label = askForm(review.item).no + (feedback ? " with feedback" : "");
  return { label, sending: { params: { picks: { refuses: true, feedback } } } };
}

/** @type {Record<Item["kind"], Kind>} */
export const KINDS = {
  plan: {
    noun: "plan",
    panel: "beside",
    body: planTabs,
    parts(item) {
      const { choices, toggles } = planForm(item);
      const rest = toggles.length ? [{ choices: toggles, multiple: true, areToggles: true }] : [];
      return [{ legend: "If you approve", choices }, ...rest];
    },
    draftsChoice: true,
    picksFirst: false,
    feedbackHint: "What should change, or notes to go with your approval",
    yes: approval,
    no: (review) => ({
      label: hasRemarks(review.draft.value) ? "Request changes" : "Reject",
      sending: planAnswer(review, planForm(review.item).rejection),
    }),
  },
  question: {
    noun: "question",
    panel: "below",
    body: (review) => givenAnswersBody(review, askParts),
    parts: askParts,
    draftsChoice: true,
    picksFirst: true,
    feedbackHint: "Feedback, which is sent if you decline",
    yes: ({ item }, picks) => askAnswer(askForm(item).yes, picks),
    no: refusal,
  },
  permission: {
    noun: "permission prompt",
    panel: "below",
    body: detailBody,
    parts: askParts,
    // A wider grant is never left over from before, or from another window.
    draftsChoice: false,
    picksFirst: false,
    feedbackHint: "Feedback, which is sent if you deny",
    yes: ({ item }, picks) =>
      askAnswer(
        askForm(item).yes + (picks[0].chosen[0] ? ", with the wider grant" : " once"),
        picks,
      ),
    no: refusal,
  },
};
