// All that a turn's page has besides its answer panel.
import { button, el } from "../frame/dom.js";
import { tabBar } from "../frame/tab_bar.js";
import { colourCode } from "../plan/colours.js";
import { approvedPlan } from "../work/approved_plan.js";
import { workView } from "../work/work_view.js";
import { turnText } from "./message.js";
import { wholeReply } from "./whole_reply.js";

/** @import { Review } from "../item/review.js" */
/** @import { Body, LineComment } from "../types.js" */

const [MESSAGE, PLAN] = [0, 1];

/** @param {Review} review @param {HTMLElement} message @param {HTMLElement} work */
function messageAndPlan(review, message, work) {
  const bar = tabBar(["Message", "Approved plan"], show);
  bar.element.append(button("Files ↓", () => work.scrollIntoView(), "plain to-work"));
  const panel = el("div", { role: "tabpanel" });
  /** @type {HTMLElement | undefined} */
  let plan;

  /** @param {number} index */
  function show(index) {
    const { planRequestId } = review.item;
    if (index === MESSAGE) panel.replaceChildren(message);
    else if (!planRequestId) return;
    else panel.replaceChildren((plan ??= approvedPlan(planRequestId, review.signal)));
    bar.select(index);
  }

  review.watch(() => (bar.buttons[PLAN].hidden = !review.item.planRequestId));
  show(MESSAGE);
  return {
    element: el("div", "turn-tabs", bar.element, panel),
    toggle: () => show(bar.current() === PLAN ? MESSAGE : PLAN),
  };
}

/** @param {Review} review @returns {Body} */
export function turnBody(review) {
  const { item, text, draft, signal } = review;
  const message = turnText(item, text);
  colourCode(message, signal);
  message.hidden = !message.firstChild;
  /** The draft's comments that have been on this screen. @type {WeakSet<LineComment>} */
  const seen = new WeakSet();
  const [work, reply] = [workView(review, seen), wholeReply(review, seen)];
  // The layout is settled now, so that it does not change under the person when the diff arrives.
  const tabs = item.expectsWork ? messageAndPlan(review, message, work.element) : undefined;
  work.element.classList.toggle("beside", Boolean(tabs));
  return {
    ...work,
    element: tabs?.element ?? message,
    work: work.element,
    wholeReply: reply.element,
    showWholeReply: reply.show,
    countUnseenComments: () =>
      draft.comments.filter((comment) => comment.text.trim() && !seen.has(comment)).length,
    keys: { ...work.keys, v: () => tabs?.toggle(), P: reply.show },
  };
}
